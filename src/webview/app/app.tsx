import type { VNode } from 'preact';
import { useMemo, useReducer, useState } from 'preact/hooks';
import { isTurnActive } from '../../shared/conversation';
import type { ConversationView } from '../../shared/patches';
import { AccountPicker, PendingSwitchNote } from '../accounts/account-picker';
import { OpenProposalContext, openProposalId } from '../cards/messages/open-proposal';
import { WorktreeSetupNote } from '../composer/checkout';
import { Composer } from '../composer/composer';
import { CompactionNote, OpenElsewhereNote, UnsavedNote } from '../composer/notes';
import { groupPending } from '../composer/pending-messages';
import { QueuedMessages } from '../composer/queued-messages';
import { IconButton } from '../controls/buttons';
import { Callout } from '../controls/callout';
import { GoalPanel } from '../goal/goal-panel';
import { PromptDock } from '../prompts/prompt-dock';
import { RunPanel } from '../run/run-panel';
import { Banners } from '../setup/banners';
import { Terminals } from '../terminals/terminals';
import { Transcript } from '../transcript/transcript';
import { UsageContext } from '../usage/turn-usage';
import { screenReaderStatus } from './screen-reader-status';
import './app.css';
import { type Chat, ChatContext } from '../host/chat-context';
import { postToHost } from '../host/host';
import { FatalError, LoadError, Loading, EmptyTranscript } from './placeholders';
import type { TextEvent, ViewState } from '../host/state';
import { TitleBar } from './title-bar';
import { useFocusFallback } from './use-focus-fallback';

export function App({ state }: { readonly state: ViewState }): VNode {
  if (state.fatal !== undefined) return <FatalError message={state.fatal} />;
  if (state.conversation) return <Conversation state={state} view={state.conversation} />;
  return state.error ? <FatalError message={state.error.text} /> : <Loading />;
}

type ConversationProps = { readonly state: ViewState; readonly view: ConversationView };

function Conversation({ state, view }: ConversationProps): VNode {
  const { id, folder, pending, prompts, activity, account, ownedBy, archived, loadError } = view.state;
  const chat = useMemo<Chat>(
    () => ({ id, folder, archived, request: (request) => postToHost({ ...request, conversationId: id }) }),
    [id, folder, archived],
  );
  const isTurnRunning = view.turns.at(-1)?.status === 'running';
  const { goal, terminals } = view.state;
  const busy = isTurnRunning || isTurnActive(activity) || goal?.status === 'active';
  const mustQueue = isTurnRunning || view.state.retry?.waitsForQuota === true;
  const { outgoing, queue } = useMemo(() => groupPending(pending, mustQueue), [pending, mustQueue]);
  const [sendCount, countSend] = useReducer<number, void>((total) => total + 1, 0);
  const accountPicker = useMemo(
    () => state.accounts && <AccountPicker state={state.accounts} current={account} busy={busy} />,
    [state.accounts, account, busy],
  );
  const lastTurnId = view.turns.at(-1)?.id;
  const usageContext = useMemo(() => ({ usage: state.usage, lastTurnId }), [state.usage, lastTurnId]);
  useFocusFallback();
  const hasRows = view.turns.length > 0 || outgoing.length > 0;
  const proposalId = useMemo(() => (busy ? undefined : openProposalId(view)), [busy, view]);
  const { banners } = state.setup;
  const firstRun = hasRows ? undefined : banners.find(({ isFirstRun }) => isFirstRun);
  const otherBanners = useMemo(
    () => banners.filter(({ isFirstRun }) => hasRows || !isFirstRun),
    [banners, hasRows],
  );

  return (
    <ChatContext.Provider value={chat}>
      <main class={prompts.length > 0 ? 'chat has-prompt' : 'chat'}>
        {view.state.title !== '' && <TitleBar title={view.state.title} />}
        <Banners banners={otherBanners} />
        {state.run && (
          <RunPanel key={state.run.id} run={state.run} sendCount={sendCount} promptId={prompts[0]?.id} />
        )}
        {hasRows ? (
          <UsageContext.Provider value={usageContext}>
            <OpenProposalContext.Provider value={outgoing.length > 0 ? undefined : proposalId}>
              <Transcript
                key={id}
                view={view}
                outgoing={outgoing}
                sendCount={sendCount}
                hasOpenRun={state.run?.isOpen}
              />
            </OpenProposalContext.Provider>
          </UsageContext.Provider>
        ) : (
          <EmptyTranscript state={view.state} recent={state.recent} firstRun={firstRun} />
        )}
        <div class="dock column" key={`dock ${id}`}>
          {hasRows && loadError !== undefined && <LoadError message={loadError} />}
          <ErrorCallout error={state.error} />
          <GoalPanel state={view.state} />
          {terminals && <Terminals terminals={terminals} />}
          <QueuedMessages messages={queue} isTurnRunning={isTurnRunning} />
          {state.composing?.compactionPending && <CompactionNote hasGoal={goal?.status === 'active'} />}
          <WorktreeSetupNote worktree={state.checkout?.worktree} />
          {account?.pending !== undefined && <PendingSwitchNote from={account.name} to={account.pending} />}
          {/* A run's card has Stop, and what is typed here reaches the run's process. */}
          {ownedBy !== undefined && prompts.length === 0 && !state.run?.isOpen && (
            <OpenElsewhereNote owner={ownedBy} />
          )}
          {!archived && <UnsavedNote paths={state.unsaved} />}
        </div>
        <PromptDock key={`prompt ${id}`} prompts={prompts} />
        <Composer
          conversation={view.state}
          setup={state.setup}
          checkout={state.checkout}
          composing={state.composing}
          activeFile={state.activeFile}
          draft={state.draft}
          focusRequests={state.focusRequests}
          busy={busy}
          hasOpenPlan={proposalId !== undefined}
          onSent={countSend}
          footerEnd={accountPicker}
        />
        <div class="visually-hidden" role="status">
          {/* The key makes a screen reader announce a second approval that has the same text. */}
          <span key={prompts[0]?.id}>{screenReaderStatus(view)}</span>
        </div>
      </main>
    </ChatContext.Provider>
  );
}

function ErrorCallout({ error }: { readonly error?: TextEvent }): VNode | null {
  const [dismissed, setDismissed] = useState<TextEvent>();
  if (!error || error === dismissed) return null;
  const dismiss = <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(error)} />;
  return <Callout severity="error" role="alert" detail={error.text} corner={dismiss} />;
}
