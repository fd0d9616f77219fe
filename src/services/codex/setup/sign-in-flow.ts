import { messageOf } from '../../../shared/errors';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import {
  loginWithApiKey,
  logout,
  readAccount,
  startLogin,
  type CodexServer,
  type LoginPage,
  type PendingLogin,
} from '../protocol';

export type SignInState =
  | { readonly state: 'idle' | 'starting' | 'done' }
  | { readonly state: 'waiting'; readonly url: string; readonly code?: string }
  | { readonly state: 'failed'; readonly reason: string };

/** Runs one sign-in at a time: a new one replaces the pending one. Codex performs it and stores the login. */
export class SignInFlow {
  private readonly changed = new Emitter<SignInState>();
  private state: SignInState = { state: 'idle' };
  private pending?: PendingLogin;
  /** Numbers the attempts, so that the result of a replaced one is ignored. */
  private attempt = 0;

  readonly onChange = this.changed.event;

  constructor(
    private readonly server: CodexServer,
    private readonly log: Log,
    /** See `relinkHome`. */
    private readonly linkLogin: () => void,
  ) {}

  get current(): SignInState {
    return this.state;
  }

  get isInProgress(): boolean {
    return this.state.state === 'starting' || this.state.state === 'waiting';
  }

  /** Resolves once there is a page for the user to visit, or the attempt has failed or been replaced. */
  async withPage(page: LoginPage): Promise<void> {
    const attempt = await this.replace({ state: 'starting' });
    try {
      this.linkLogin();
      const login = await startLogin(await this.server.connection(), page);
      if (attempt !== this.attempt) return await login.cancel();
      this.pending = login;
      this.set({ state: 'waiting', url: login.url, code: login.code });
      void login.failure.then((reason) => this.finish(attempt, reason));
    } catch (error) {
      this.finish(attempt, messageOf(error));
    }
  }

  async withApiKey(key: string): Promise<void> {
    const attempt = await this.replace({ state: 'starting' });
    try {
      this.linkLogin();
      await loginWithApiKey(await this.server.connection(), key.trim());
      this.finish(attempt);
    } catch (error) {
      this.finish(attempt, messageOf(error));
    }
  }

  /** Also clears a failure. */
  async cancel(): Promise<void> {
    await this.replace({ state: 'idle' });
  }

  async identity(): Promise<string | undefined> {
    const account = readAccount(await this.server.connection());
    // Describe an unreadable login too, so that the user can sign out of it.
    return account.then(
      ({ identity }) => identity,
      () => 'an account that Codex cannot read',
    );
  }

  async signOut(): Promise<void> {
    await this.cancel();
    await logout(await this.server.connection());
    this.linkLogin();
  }

  private async replace(state: SignInState): Promise<number> {
    const attempt = ++this.attempt;
    const { pending } = this;
    this.pending = undefined;
    this.set(state);
    await pending?.cancel().catch((error: unknown) => {
      this.log.warn(`Could not cancel the sign-in: ${messageOf(error)}`);
    });
    return attempt;
  }

  private finish(attempt: number, reason?: string): void {
    if (attempt !== this.attempt) return;
    this.pending = undefined;
    if (reason) this.log.info(`Sign-in failed: ${reason}`);
    this.set(reason ? { state: 'failed', reason } : { state: 'done' });
  }

  private set(state: SignInState): void {
    this.state = state;
    this.changed.fire(state);
  }
}
