import { version } from '../../../package.json';
import type { LaunchSpec } from '../../services/codex/protocol';
import type { Codex } from '../../services/codex/setup';
import type { Services } from '../../services/create-services';
import { standaloneSandbox, trySandbox } from '../../services/gate/checks';
import { findProgram } from '../../services/platform/process/programs';
import { describeAccount } from '../../shared/account-text';
import type { Banner, Setup } from '../../shared/setup';
import { findAccount } from '../lookup/find-by-name';
import type { CliRuntime } from '../runtime/cli-runtime';
import type { DoctorFinding } from './doctor-finding';

export function* checkVersions(): Generator<DoctorFinding> {
  const detail = `Version ${version}, on Node ${process.versions.node} from ${process.execPath}`;
  yield { id: 'wheelhouse', status: 'ok', detail };
}

export async function* checkStorage(runtime: CliRuntime): AsyncGenerator<DoctorFinding> {
  const { storage } = runtime.open();
  try {
    storage.checkIntegrity();
  } finally {
    await runtime.close();
  }
  yield { id: 'data', status: 'ok', detail: runtime.data.path };
  const advice = 'Delete its folder when you no longer need it.';
  for (const { message } of storage.listQuarantined())
    yield { id: 'data', status: 'warning', detail: `${message} ${advice}` };
}

export async function* checkCodex(runtime: CliRuntime, scratch: string): AsyncGenerator<DoctorFinding> {
  const launch = await runtime.prepareCodex();
  const services = runtime.open();
  const setup = await services.codex.setup.settled();
  const problem = setup.banners.find(({ id, severity }) => severity === 'error' && id !== 'account');
  if (problem) throw new Error(bannerText(problem));
  yield { id: 'codex', status: 'ok', detail: `${launch.binary}, with the home ${launch.home}` };
  yield { id: 'sign-in', status: setup.ready ? 'ok' : 'warning', detail: await signInText(services, setup) };
  yield await checkSandbox(launch, scratch, runtime);
  yield* checkConfig(services.codex, setup, runtime.folder);
}

export function* checkGit(): Generator<DoctorFinding> {
  const git = findProgram('git', process.env);
  const detail =
    git || 'Not on PATH. Worktrees and attempts need it, and without it parallel tasks run one by one.';
  yield { id: 'git', status: git ? 'ok' : 'warning', detail };
}

/** Reports the access mode, and the parts of the user's own Codex configuration that do not apply in this folder. */
async function* checkConfig(codex: Codex, { banners }: Setup, folder: string): AsyncGenerator<DoctorFinding> {
  const { access, gaps } = await codex.policies.diagnose(codex.server, folder);
  const notices = banners.flatMap(({ id, code }) => (id === 'warnings' ? (code?.split('\n\n') ?? []) : []));
  yield { id: 'access', status: 'ok', detail: `${access.label}. ${access.description}` };
  for (const detail of new Set([...notices, ...gaps])) yield { id: 'set-up', status: 'warning', detail };
}

async function signInText({ accounts, codex }: Services, { ready, banners }: Setup): Promise<string> {
  const banner = banners.find(({ id }) => id === 'account');
  if (!ready) return banner ? bannerText(banner) : 'Runs need a sign-in. Use "wheelhouse login".';
  const account = findAccount(accounts.state, accounts.state.activeId);
  if (account.kind !== 'default') return `Uses ${account.name} (${describeAccount(account)})`;
  const identity = await codex.signIn.identity();
  return identity ? `Signed in with ${identity}` : 'The model’s provider needs no sign-in';
}

async function checkSandbox(
  launch: LaunchSpec,
  scratch: string,
  { data, stop }: CliRuntime,
): Promise<DoctorFinding> {
  const standalone = await standaloneSandbox(launch, data.path, scratch);
  // The question is whether the agent's sandbox starts. Unlike a check, an agent can build on an administrator's profile.
  const sandbox = standalone.config.isManaged ? { ...standalone, userProfile: undefined } : standalone;
  const cause = await trySandbox(sandbox, scratch, scratch, stop);
  const detail = cause ? `It cannot start, so the agent’s commands fail: ${cause}` : 'Runs commands';
  return { id: 'sandbox', status: cause ? 'warning' : 'ok', detail };
}

function bannerText({ title, detail, code }: Banner): string {
  return [`${title}.`, code, detail].filter(Boolean).join(' ');
}
