import type { Command } from 'commander';
import { once } from 'node:events';
import { version } from '../../../package.json';
import {
  createUserServices,
  keepLogSmall,
  launcherPath,
  launcherServiceSpec,
  waitForUpgrade,
  type ServiceSpec,
} from '../../services/automation/os-service';
import type { Services } from '../../services/create-services';
import { startProgram } from '../../services/platform/process/programs';
import { blockingBanner } from '../../shared/failure-text';
import { formatDateTime } from '../../shared/recurrence-text';
import { jsonFlag } from '../flags/common-flags';
import { logErrors, logPrompts } from '../output/background-log';
import { EXIT } from '../output/exit-codes';
import { printServiceFiles, serviceJson, serviceLines } from '../output/service-text';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

const SERVICE = {
  id: 'wheelhouse',
  description: 'Wheelhouse monitors and schedules',
  args: ['service', 'run'],
};
const LABEL = 'Background service';
/** The variables that launchd and systemd give every service. A Windows task gets all of the user's variables. */
const INHERITED_ENV = /^(HOME|USER|LOGNAME|SHELL|LANG|TMPDIR|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)$/;

interface InstallFlags {
  readonly start: boolean;
  readonly force?: boolean;
}

export function addServiceCommands(program: Command, runtime: CliRuntime): void {
  const group = program.command('service').description('keep monitors and schedules going without an editor');
  group
    .command('print')
    .description('show the service’s file, and write nothing')
    .action(() => printServiceFiles(createUserServices(runtime.serviceHost).render(serviceSpec(runtime))));
  group
    .command('install')
    .description('check that it can sign in, then start it now and whenever you log in')
    .option('--no-start', 'only write its file')
    .option('--force', 'replace a file that was edited')
    .action((flags: InstallFlags) => install(runtime, flags));
  group
    .command('status')
    .description(
      'show its state, what is stale and the end of its log; exit 0 only if it runs and is current',
    )
    .addOption(jsonFlag())
    .action(({ json }: { json?: boolean }) => status(runtime, json));
  group
    .command('uninstall')
    .description('stop it and remove its file')
    .action(() => uninstall(runtime));
  group
    .command('run')
    .description('run the service in the foreground')
    .option('--check', 'only check that Codex starts and is signed in')
    .action(({ check }: { check?: boolean }) => (check ? checkSignIn(runtime) : serve(runtime)));
}

function serviceSpec(runtime: CliRuntime): ServiceSpec {
  return launcherServiceSpec(runtime.serviceHost, SERVICE);
}

async function install(runtime: CliRuntime, { start, force }: InstallFlags): Promise<void> {
  const services = createUserServices(runtime.serviceHost);
  const spec = serviceSpec(runtime);
  await runtime.launcher();
  // Probe with the service's own command, and only the environment variables that the service will have.
  const inherited = Object.entries(process.env).filter(
    ([name]) => process.platform === 'win32' || INHERITED_ENV.test(name),
  );
  const probe = await startProgram(launcherPath(runtime.data), [...SERVICE.args, '--check'], {
    cwd: spec.folder,
    extendEnv: false,
    runsCommands: true,
    reject: false,
    cancelSignal: runtime.stop,
    env: { ...Object.fromEntries(inherited), ...spec.env },
  });
  if (probe.failed) {
    const cause = probe.stderr || (probe.shortMessage ?? '');
    printErr(['The service could not work, so it was not installed.', cause]);
    process.exitCode = probe.exitCode === EXIT.waitsForPerson ? EXIT.waitsForPerson : EXIT.failed;
    return;
  }
  const file = await services.install(spec, { load: start, force });
  print(start ? `Installed ${file}, and started it through ${services.manager.name}.` : `Wrote ${file}.`);
}

async function status(runtime: CliRuntime, json = false): Promise<void> {
  const found = await createUserServices(runtime.serviceHost).status(SERVICE.id, serviceSpec(runtime));
  if (json) printJson(serviceJson(found));
  else print(serviceLines(found));
  if (found.stale.length > 0) printErr('Run “wheelhouse service install” to bring it up to date.');
  if (found.state !== 'running' || found.stale.length > 0) process.exitCode = EXIT.failed;
}

async function uninstall(runtime: CliRuntime): Promise<void> {
  const { removed, warning } = await createUserServices(runtime.serviceHost).uninstall(SERVICE.id);
  if (warning) printErr(`If it was running, it may still be: ${oneLine(warning)}`);
  if (removed) print('The service is removed. Monitors and schedules go on while an editor is open.');
  else print('It was not installed.');
}

async function checkSignIn(runtime: CliRuntime): Promise<void> {
  const setup = await runtime.open().codex.setup.settled();
  if (setup.ready) return print('Codex starts, and is signed in.');
  const banner = blockingBanner(setup);
  if (!banner?.actions.some(({ action }) => action.startsWith('signIn')))
    throw new Error(
      [banner?.title ?? 'Codex is not ready.', banner?.detail, banner?.code].filter(Boolean).join('\n'),
    );
  const signedOut = 'Codex is not signed in. Run “wheelhouse login”.';
  const cause = banner.id === 'account' ? `${banner.title}. ${banner.detail}` : signedOut;
  printErr(`${oneLine(cause)} A service sees neither the editor’s keys nor this shell’s.`);
  process.exitCode = EXIT.waitsForPerson;
}

async function serve(runtime: CliRuntime): Promise<void> {
  const services = runtime.open({}, undefined, LABEL);
  const logLine = (message: string): void => printErr(`${formatDateTime(Date.now())} ${oneLine(message)}`);
  void keepLogSmall(serviceSpec(runtime).log, runtime.stop);
  const outdated = waitForUpgrade(await runtime.launcher(), () => isBusy(services));

  logPrompts(services, logLine);
  logErrors(services, logLine, runtime.stop);
  services.monitors.start();
  services.schedules.start();
  services.conversations.resumeQuotaWaits();
  services.checkouts.worktrees.sweepRegularly();
  logLine(`Wheelhouse ${version} is running monitors and schedules, as process ${process.pid}.`);
  if (!runtime.stop.aborted) await Promise.race([once(runtime.stop, 'abort'), outdated]);
  logLine(runtime.stop.aborted ? 'Stopping.' : 'Wheelhouse was updated. Exiting, to be restarted.');
}

async function isBusy({ conversations, runs }: Services): Promise<boolean> {
  const all = conversations.all();
  if (all.some(({ runsHere }) => runsHere)) return true;
  const folders = [...new Set(all.map(({ state }) => state.folder))];
  return (await runs.list(folders)).some(({ ownerLabel }) => ownerLabel === LABEL);
}
