import { Option, type Command } from 'commander';
import { addAbortSignal } from 'node:stream';
import type { Accounts } from '../../services/codex/accounts';
import type { LoginPage } from '../../services/codex/protocol';
import type { SignInFlow } from '../../services/codex/setup';
import { InputError } from '../../services/platform/input-error';
import { hasLogin, type Account, type AccountsState } from '../../shared/accounts';
import { messageOf } from '../../shared/errors';
import { redact } from '../../shared/redact';
import { findAccount } from '../lookup/find-by-name';
import { oneLine, print, printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

const MAX_KEY_CHARS = 10_000;
const PIPE_EXAMPLE = 'printenv OPENAI_API_KEY | wheelhouse login --with-api-key';
const FOR_DEFAULT = 'For Codex’s own login, add --account default.';

interface AccountFlags {
  readonly account?: string;
}

interface LoginFlags extends AccountFlags {
  readonly deviceAuth?: boolean;
  readonly withApiKey?: boolean;
}

export function addLoginCommands(program: Command, runtime: CliRuntime): void {
  const accountFlag = (): Option =>
    new Option('--account <account>', 'its name or id (default: the one in use)');
  program
    .command('login')
    .description('sign in to Codex, by default with ChatGPT')
    .option('--device-auth', 'enter a code on any device, for a machine without a browser')
    .addOption(new Option('--with-api-key', 'read an API key from standard input').conflicts('deviceAuth'))
    .addOption(accountFlag())
    // Commander's own error would echo an API key that was typed as an argument.
    .configureOutput({
      outputError: () =>
        printErr(`error: Use --device-auth, --account NAME or no flag. For a key: ${PIPE_EXAMPLE}`),
    })
    .action((flags: LoginFlags) => logIn(runtime, flags));

  program
    .command('logout')
    .description('sign out of Codex')
    .addOption(accountFlag())
    .action((flags: AccountFlags) => logOut(runtime, flags));
}

/** Undefined for the default account. Throws for one with no login, so that no other login is changed instead. */
function additionalAccount(state: AccountsState, nameOrId = state.activeId): Account | undefined {
  const account = findAccount(state, nameOrId);
  if (hasLogin(account)) return account.kind === 'default' ? undefined : account;
  const variable = account.provider?.keyVariable;
  const source = variable ? `the variable ${variable}, or from the editor` : 'the editor';
  throw new InputError(
    `“${oneLine(account.name)}” has no login. Its key, if it needs one, comes from ${source}. ${FOR_DEFAULT}`,
  );
}

async function logIn(runtime: CliRuntime, { account, deviceAuth, withApiKey }: LoginFlags): Promise<void> {
  const { accounts, codex } = runtime.open();
  const { signIn, home } = codex;
  const page = deviceAuth ? 'deviceCode' : 'browser';
  const additional = additionalAccount(accounts.state, account);
  if (additional && withApiKey)
    throw new InputError(
      `“${oneLine(additional.name)}” is a ChatGPT account, and takes no key. ${FOR_DEFAULT}`,
    );
  // Launch first, so that a missing Codex is not reported as a failed sign-in.
  if (!codex.isAttached) await codex.launch();
  if (additional) return logInAdditional(accounts, additional.id, page, runtime.stop);
  if (withApiKey) await signIn.withApiKey(await readKey(runtime.stop));
  else await signInOnPage(signIn, page, runtime.stop);

  const outcome = signIn.current;
  if (outcome.state === 'failed') throw new Error(`The sign-in did not work. ${redact(outcome.reason)}`);
  if (outcome.state !== 'done') throw new Error('The sign-in was cancelled.');
  const identity = await signIn.identity();
  print(`Signed in${identity ? ` with ${identity}` : ''}, for the Codex home ${home}.`);
}

async function logInAdditional(
  accounts: Accounts,
  id: string,
  page: LoginPage,
  stop: AbortSignal,
): Promise<void> {
  const signIn = await accounts.signIn(page, id);
  printErr(instructions(signIn.url, signIn.code));
  if (stop.aborted) await signIn.cancel();
  stop.addEventListener('abort', () => void signIn.cancel().catch(() => undefined));
  const account = await signIn.done.catch((cause: unknown) => {
    throw new Error(`The sign-in did not work. ${redact(messageOf(cause))}`, { cause });
  });
  if (!account) throw new Error('The sign-in was cancelled.');
  print(`Signed in to ${oneLine(account.name)}.`);
}

async function signInOnPage(signIn: SignInFlow, page: LoginPage, stop: AbortSignal): Promise<void> {
  const finished = new Promise<void>((resolve) => {
    signIn.onChange((now) => {
      if (now.state === 'waiting') printErr(instructions(now.url, now.code));
      else if (now.state !== 'starting') resolve();
    });
  });
  stop.addEventListener('abort', () => void signIn.cancel());
  await Promise.race([finished, signIn.withPage(page).then(() => finished)]);
}

function instructions(url: string, code?: string): string[] {
  return code
    ? [`Open ${url}, sign in, and enter this code:`, `  ${code}`]
    : ['Open this page in a browser on this machine, or else use --device-auth:', `  ${url}`];
}

async function readKey(stop: AbortSignal): Promise<string> {
  // A terminal would show the key as it is typed.
  if (process.stdin.isTTY) throw new InputError(`Pipe the key in: ${PIPE_EXAMPLE}`);
  let text = '';
  for await (const chunk of addAbortSignal(stop, process.stdin).setEncoding('utf8')) {
    text += String(chunk);
    if (text.length > MAX_KEY_CHARS) throw new InputError('Standard input is too long to be an API key.');
  }
  if (/^[!-~]+$/.test(text.trim())) return text.trim();
  throw new InputError(`Standard input must hold the key alone: ${PIPE_EXAMPLE}`);
}

async function logOut(runtime: CliRuntime, { account }: AccountFlags): Promise<void> {
  const { accounts, codex } = runtime.open();
  const { signIn, home } = codex;
  const additional = additionalAccount(accounts.state, account);
  if (additional) {
    await accounts.signOut(additional.id);
    return print(`Signed out of ${oneLine(additional.name)}.`);
  }
  const identity = await signIn.identity();
  await signIn.signOut();
  print(identity ? `Signed out, for the Codex home ${home}.` : 'You were not signed in.');
}
