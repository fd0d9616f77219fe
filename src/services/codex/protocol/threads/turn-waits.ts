import type { TurnWait } from '../../../../shared/transcript';
import type { ServerNotification, v2 } from '../generated';
import { toFailure } from '../translation/failure';
import { hookName } from '../translation/hooks';
import type { ProviderDiagnosis } from './provider-diagnosis';
import { toHookRun } from './tool-hook';

/** A shorter wait would only flicker. */
const SHOW_AFTER_MS = 500;
const SILENCE_MS = 7000;
/** Of several waits, the first of these is shown. A key is one of them, or begins with one. */
const PRECEDENCE = ['signIn', 'hook', 'review', 'reconnect', 'safety', 'silence', 'mcp'] as const;
/** Items that the model streams. Those of other types are steps, during which it is not asked. */
const STREAMED: readonly v2.ThreadItem['type'][] = ['userMessage', 'agentMessage', 'reasoning', 'plan'];

type Key = (typeof PRECEDENCE)[number] | `${'hook' | 'review' | 'mcp'} ${string}`;

interface Entry {
  readonly timer: NodeJS.Timeout;
  /** Set once it is due. */
  wait?: TurnWait;
}

/** Tells what a thread's running turn waits for: what Codex announces, and a provider that stays silent. */
export class TurnWaits {
  private readonly entries = new Map<Key, Entry>();
  private readonly startingServers = new Set<string>();
  private readonly openSteps = new Set<string>();
  private phase: 'idle' | 'unanswered' | 'answered' = 'idle';
  private shown?: TurnWait;

  constructor(
    private readonly diagnosis: Pick<ProviderDiagnosis, 'providerName' | 'quote' | 'whyUnreachable'>,
    private readonly show: (wait: TurnWait | undefined) => void,
  ) {}

  receive({ method, params }: ServerNotification): void {
    switch (method) {
      case 'turn/started':
        this.end();
        this.phase = 'unanswered';
        this.startingServers.forEach((name) => this.awaitServer(name));
        return this.awaitModel();
      case 'turn/completed':
        return this.end();
      case 'item/started':
        if (params.item.type === 'userMessage') return;
        if (!STREAMED.includes(params.item.type)) this.openSteps.add(params.item.id);
        return this.onAnswer();
      case 'item/completed':
        return void this.openSteps.delete(params.item.id);
      case 'item/agentMessage/delta':
        return this.remove('safety');
      // Codex reports the tokens of a request when its calls have returned, just before it makes the next.
      case 'thread/tokenUsage/updated':
        this.onAnswer();
        return this.awaitModel();
      case 'error':
        return params.willRetry ? this.onRetry(params.error) : undefined;
      case 'hook/started':
        return this.onHookStarted(params.run);
      case 'hook/completed':
        return this.onHookCompleted(params.run);
      case 'item/autoApprovalReview/started':
        return this.announce(`review ${params.reviewId}`, 'Reviewing the request for approval…');
      case 'item/autoApprovalReview/completed':
        return this.remove(`review ${params.reviewId}`);
      case 'modelProvider/authRecoveryStarted':
        return this.announce('signIn', `Renewing the sign-in to ${params.provider}…`, params.message);
      case 'modelProvider/authRecoveryCompleted':
        return this.remove('signIn');
      case 'model/safetyBuffering/updated':
        if (!params.showBufferingUi) return this.remove('safety');
        return this.announce('safety', 'Waiting for the provider’s safety checks…');
      case 'mcpServer/startupStatus/updated':
        this.startingServers[params.status === 'starting' ? 'add' : 'delete'](params.name);
        return params.status === 'starting'
          ? this.awaitServer(params.name)
          : this.remove(`mcp ${params.name}`);
      default:
        return;
    }
  }

  /** The turn's end clears its wait, so nothing is shown. */
  end(): void {
    for (const { timer } of this.entries.values()) clearTimeout(timer);
    this.entries.clear();
    this.openSteps.clear();
    this.phase = 'idle';
    this.shown = undefined;
  }

  private onAnswer(): void {
    if (this.phase === 'idle') return;
    this.phase = 'answered';
    const servers = [...this.startingServers].map((name) => `mcp ${name}` as const);
    this.remove('silence', 'reconnect', 'signIn', ...servers);
  }

  private onHookStarted(run: v2.HookRunSummary): void {
    // Ours run around a call, which only an answer can have made.
    if (toHookRun(run)) return this.onAnswer();
    if (run.executionMode !== 'sync') return;
    this.announce(`hook ${run.id}`, `Running ${hookName(run)}…`, run.statusMessage ?? undefined);
  }

  private onHookCompleted({ id }: v2.HookRunSummary): void {
    if (!this.entries.has(`hook ${id}`)) return;
    // The model was not asked while the hook ran.
    const awaitsModel = this.entries.has('silence');
    this.remove(`hook ${id}`, 'silence');
    if (awaitsModel) this.awaitModel();
  }

  private awaitServer(name: string): void {
    if (this.phase === 'unanswered') this.announce(`mcp ${name}`, `Starting the MCP server ${name}…`);
  }

  /** Codex reports nothing while a model writes a tool call, so later in a turn silence is no sign of trouble. */
  private awaitModel(): void {
    if (this.openSteps.size > 0) return;
    const isFirst = this.phase === 'unanswered';
    this.add('silence', SILENCE_MS, async () => {
      const name = await this.diagnosis.providerName();
      if (!isFirst) return { kind: 'announced', text: `Waiting for ${name}…` };
      const detail = 'It may be busy, or still loading the model. Codex keeps waiting.';
      return { kind: 'silence', text: `No answer from ${name} yet.`, detail, nextStep: 'checkProvider' };
    });
  }

  private onRetry({ message, additionalDetails, ...error }: v2.TurnError): void {
    const reported = { ...error, message: additionalDetails ?? message, additionalDetails: null };
    const attempt = /(\d+)\/(\d+)/.exec(message);
    const status = attempt ? `Codex tries again (${attempt[1]} of ${attempt[2]}).` : 'Codex keeps trying.';
    // Codex counts no attempts while it cannot connect at all.
    const describe = async (): Promise<TurnWait> => {
      const { summary, detail, nextStep } = await this.diagnosis.quote(toFailure(reported, Date.now()));
      if (attempt || nextStep !== 'checkConnection')
        return { kind: 'reconnect', text: summary, detail: `${detail}\n${status}`, nextStep };
      const text = `Codex cannot reach the model at ${await this.diagnosis.providerName()}.`;
      const why = (await this.diagnosis.whyUnreachable()) ?? 'Check the network, the address and the proxy.';
      return { kind: 'reconnect', text, detail: `${why}\n${status}`, nextStep };
    };
    this.add('reconnect', 0, describe);
  }

  private announce(key: Key, text: string, detail?: string): void {
    this.add(key, SHOW_AFTER_MS, () => Promise.resolve({ kind: 'announced', text, detail }));
  }

  /** An earlier wait with this key stays until the new one is due. */
  private add(key: Key, delayMs: number, describe: () => Promise<TurnWait>): void {
    if (this.phase === 'idle') return;
    const earlier = this.entries.get(key);
    clearTimeout(earlier?.timer);
    const onDue = async (): Promise<void> => {
      entry.wait = await describe();
      this.update();
    };
    const entry: Entry = { timer: setTimeout(() => void onDue(), delayMs).unref(), wait: earlier?.wait };
    this.entries.set(key, entry);
  }

  private remove(...keys: Key[]): void {
    for (const key of keys) {
      clearTimeout(this.entries.get(key)?.timer);
      this.entries.delete(key);
    }
    this.update();
  }

  private update(): void {
    const due = [...this.entries].filter(([, { wait }]) => wait);
    const [first] = PRECEDENCE.flatMap((kind) => due.filter(([key]) => key.startsWith(kind)));
    const wait = first?.[1].wait;
    if (wait !== this.shown) this.show((this.shown = wait));
  }
}
