import { whichCommand } from 'which-command';
import { version } from '../../../package.json';
import type { Launch } from '../../services/codex/launch';
import type { Services } from '../../services/create-services';
import { runChecks } from '../../services/gate/checks';
import { describeAccount } from '../../shared/account-text';
import type { Banner, Setup } from '../../shared/setup';
import { findAccount } from '../commands/accounts';
import type { Runtime } from '../runtime';
import type { Finding } from './finding';

export function* examineVersions(): Generator<Finding> {
  const detail = `Version ${version}, on Node ${process.versions.node} from ${process.execPath}`;
  yield { id: 'wheelhouse', status: 'ok', detail };
}

export async function* examineStorage(runtime: Runtime): AsyncGenerator<Finding> {
  const { storage } = runtime.open();
  try {
    storage.examine();
  } finally {
    await runtime.close();
  }
  yield { id: 'data', status: 'ok', detail: runtime.data.path };
  for (const { message } of storage.listSetAside())
    yield {
      id: 'data',
      status: 'warning',
      detail: `${message} Delete its folder when you no longer need it.`,
    };
}

export async function* examineCodex(runtime: Runtime, scratch: string): AsyncGenerator<Finding> {
  const launch = await runtime.prepareCodex();
  const services = runtime.open();
  const setup = await services.codex.setup.settled();
  const problem = setup.banners.find(({ id, severity }) => severity === 'error' && id !== 'account');
  if (problem) throw new Error(wordsOf(problem));
  yield { id: 'codex', status: 'ok', detail: `${launch.binary}, with the home ${launch.home}` };
  yield { id: 'sign-in', status: setup.ready ? 'ok' : 'warning', detail: await signInWords(services, setup) };
  yield await trySandbox(launch, scratch, runtime.stop);
}

export async function* examineGit(): AsyncGenerator<Finding> {
  const git = await whichCommand('git');
  yield git
    ? { id: 'git', status: 'ok', detail: git }
    : { id: 'git', status: 'warning', detail: 'Not on PATH, so the tasks of a parallel group run in turn.' };
}

/** About the account in use. */
async function signInWords({ accounts, codex }: Services, { ready, banners }: Setup): Promise<string> {
  const obstacle = banners.find(({ id }) => id === 'account');
  if (!ready) return obstacle ? wordsOf(obstacle) : 'Runs need one. Use "wheelhouse login".';
  const account = findAccount(accounts.state, accounts.state.activeId);
  if (account.kind !== 'default') return `Uses ${account.name} (${describeAccount(account)})`;
  const identity = await codex.signIn.identity();
  return identity ? `Signed in with ${identity}` : 'The model’s provider needs none';
}

async function trySandbox(launch: Launch, scratch: string, signal: AbortSignal): Promise<Finding> {
  const check = {
    ...{ id: 'sandbox', title: 'Sandbox', required: true, sandbox: true, timeoutSec: 30 },
    ...{ workdir: '.', command: [launch.binary, '--version'], env: {}, dependsOn: [], problemMatchers: [] },
  };
  const where = { root: scratch, logFolder: scratch, env: process.env };
  const [result] = await runChecks({
    ...where,
    checks: [check],
    sandbox: () => Promise.resolve(launch),
    signal,
  });
  if (result?.status === 'pass') return { id: 'sandbox', status: 'ok', detail: 'Runs commands' };
  const cause = result?.excerpt || result?.summary;
  return {
    id: 'sandbox',
    status: 'warning',
    detail: `It cannot start, so the agent’s commands fail: ${cause}`,
  };
}

function wordsOf({ title, detail, code }: Banner): string {
  return [`${title}.`, code, detail].filter(Boolean).join(' ');
}
