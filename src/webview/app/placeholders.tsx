import type { VNode } from 'preact';
import type { ConversationState } from '../../shared/conversation';
import type { RecentConversation } from '../../shared/recent';
import type { Banner } from '../../shared/setup';
import { Button } from '../controls/buttons';
import { Callout } from '../controls/callout';
import { Icon } from '../controls/icon';
import { useChat } from '../host/chat-context';
import { postToHost } from '../host/host';
import { FirstRunStep } from '../setup/first-run';
import './placeholders.css';
import { RecentList } from './recent-list';

export function Loading(): VNode {
  return (
    <div class="placeholder">
      <p class="placeholder-loading">
        <Icon name="loading" /> Loading the conversation…
      </p>
    </div>
  );
}

export function FatalError({ message }: { readonly message: string }): VNode {
  return (
    <div class="placeholder" role="alert">
      <Icon name="error" />
      <h1>Wheelhouse cannot start</h1>
      <p class="plain-text">{message}</p>
      <Button onClick={() => postToHost({ type: 'reloadWindow' })}>Reload Window</Button>
    </div>
  );
}

export function LoadError({ message }: { readonly message: string }): VNode {
  const { request } = useChat();
  return (
    <Callout severity="error" role="alert" title="The conversation could not be loaded" detail={message}>
      <div class="actions">
        <Button onClick={() => request({ type: 'reload' })}>Retry</Button>
      </div>
    </Callout>
  );
}

interface EmptyTranscriptProps {
  readonly state: ConversationState;
  readonly recent?: readonly RecentConversation[];
  /** What must be set up before anything can be sent. */
  readonly firstRun?: Banner;
}

/** Shown instead of the transcript while it has no rows. */
export function EmptyTranscript({ state, recent = [], firstRun }: EmptyTranscriptProps): VNode {
  return (
    <div class="no-turns" role="log" aria-label="Conversation" aria-live="off" tabIndex={0}>
      {firstRun ? (
        <FirstRun banner={firstRun} />
      ) : state.loadError !== undefined ? (
        <div class="placeholder">
          <LoadError message={state.loadError} />
        </div>
      ) : state.loading ? (
        <Loading />
      ) : (
        <>
          <Welcome project={state.project} />
          {recent.length > 0 && <RecentList recent={recent} />}
        </>
      )}
    </div>
  );
}

function FirstRun({ banner }: { readonly banner: Banner }): VNode {
  return (
    <div class="placeholder">
      <Icon name="comment-discussion" />
      <h1>Welcome to Wheelhouse</h1>
      <p>Chat with Codex, review what it changed, and let it work until your checks pass.</p>
      <FirstRunStep banner={banner} />
    </div>
  );
}

function Welcome({ project }: { readonly project?: string }): VNode {
  return (
    <div class="placeholder">
      <Icon name="comment-discussion" />
      <h1>
        {project === undefined ? (
          'Work with Codex'
        ) : (
          <>
            Work on <span class="placeholder-project">{project}</span> with Codex
          </>
        )}
      </h1>
      <p>Ask a question or describe a change. Codex reads the code, edits files and runs commands.</p>
      <p class="placeholder-tip">Type @ to add files and other context, or / for commands.</p>
    </div>
  );
}
