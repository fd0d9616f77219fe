import type { Command } from 'commander';
import { InputError } from '../../services/platform/input-error';
import type { Monitors } from '../../services/automation/monitors/api';
import { countDeliveries } from '../../shared/monitor-text';
import type { Monitor } from '../../shared/monitors';
import { EXIT } from '../output/exit-codes';
import { findNamed } from '../lookup/named';
import { jsonFlag, someText } from '../flags/common';
import { addMonitorFlags, readMonitor, SOURCES, type SourceFlags } from '../flags/monitor';
import { deliveryJson, deliveryRow, findingRow, monitorJson, monitorRow } from '../output/monitor-rows';
import { printRows } from '../output/tab-rows';
import { printJson, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';
import { makeWatcher, refuseAmbiguity, tellAddress, warnOfFaults } from './monitor-watch';

interface Flags {
  readonly monitorName?: string;
  readonly json?: boolean;
  readonly delivery?: string;
}

type Action = (monitors: Monitors, monitor: Monitor, flags: Flags) => void | Promise<void>;

const ONE_DELIVERY = 'only that of this delivery, by its id in the log';

export function registerMonitor(program: Command, runtime: Runtime): void {
  const group = program
    .command('monitor')
    .description('wake a thread, or start work, when something happens');
  const watch = group.command('watch').description('deliver a source’s events until Ctrl-C');
  const add = group.command('add').description('save a monitor, which editors and the service then run');
  for (const source of SOURCES) {
    makeWatcher(watch.command(source.name).description(source.description), source, runtime);
    const adding = add
      .command(source.name)
      .description(source.description)
      .option('--monitor-name <name>', 'what to call it (default: after its source)', someText)
      .addOption(jsonFlag());
    addMonitorFlags(adding, source).action(() => save(runtime, adding, source));
  }

  group
    .command('list')
    .description('list the saved monitors: name, state, backlog, owner, last error, and what holds it up')
    .addOption(jsonFlag())
    .action(async ({ json }: Flags) => {
      const all = await runtime.open().monitors.list();
      if (json) return printJson(all.map(monitorJson));
      if (all.length === 0) say('There are no monitors. "wheelhouse monitor add" saves one.');
      printRows(all.map(monitorRow));
    });

  function onMonitor(verb: string, description: string, action: Action): Command {
    return group
      .command(verb)
      .description(description)
      .argument('<name>', 'the monitor’s name or id')
      .addOption(jsonFlag())
      .action(async (name: string, flags: Flags) => {
        const { monitors } = runtime.open();
        await action(monitors, await find(monitors, name), flags);
      });
  }
  onMonitor('pause', 'stop delivering', pausing(true));
  onMonitor('resume', 'go on from where it was paused', pausing(false));
  onMonitor('remove', 'delete a monitor, with its cursor and its log', remove);
  onMonitor('log', 'list its deliveries, newest first', showLog);
  onMonitor('retry', 'run again the work that failed, or that waits for the model', retry).option(
    '--delivery <id>',
    ONE_DELIVERY,
    someText,
  );
  onMonitor('dismiss', 'give up on the work that failed', dismiss).option(
    '--delivery <id>',
    ONE_DELIVERY,
    someText,
  );
  onMonitor('doctor', 'check its source, its target and who runs it', diagnose);
}

async function save(runtime: Runtime, command: Command, source: SourceFlags): Promise<void> {
  const services = runtime.open();
  const { monitorName, json } = command.opts<Flags>();
  const config = await readMonitor(runtime, command, source);
  await refuseAmbiguity(services, config);
  const monitor = await services.monitors.save({ ...config, name: monitorName ?? config.name });
  if (json) printJson(monitorJson(monitor));
  else
    say(`Saved “${monitor.name}”. It runs while an editor is open, or after "wheelhouse service install".`);
  await warnOfFaults(services.monitors, monitor, monitor.id);
  tellAddress(runtime, monitor);
}

function pausing(paused: boolean): Action {
  return async (monitors, { id, name }, { json }) => {
    await monitors.setPaused(id, paused);
    if (json) printJson(monitorJson(await find(monitors, id)));
    else say(`${paused ? 'Paused' : 'Resumed'} “${name}”.`);
  };
}

const remove: Action = async (monitors, { id, name }, { json }) => {
  await monitors.remove(id);
  if (json) printJson({ id, name, removed: true });
  else say(`Removed “${name}”.`);
};

const retry: Action = async (monitors, { id, name, owner, paused }, { delivery, json }) => {
  const retried = await monitors.retry(id, delivery);
  if (json) return printJson({ id, name, retried });
  if (retried === 0) return say(`“${name}” has no work that failed or waits.`);
  const later = paused ? ' once it is resumed' : ' once an editor or the service runs it';
  say(`“${name}” retries ${countDeliveries(retried)}${owner ? '' : later}.`);
};

const dismiss: Action = async (monitors, { id, name }, { delivery, json }) => {
  const dismissed = await monitors.dismiss(id, delivery);
  if (json) printJson({ id, name, dismissed });
  else say(`Dismissed ${countDeliveries(dismissed)} of “${name}”.`);
};

const showLog: Action = (monitors, { id }, { json }) => {
  const log = monitors.deliveries(id);
  if (json) printJson(log.map(deliveryJson));
  else printRows(log.map(deliveryRow));
};

const diagnose: Action = async (monitors, monitor, { json }) => {
  const findings = await monitors.diagnose(monitor, monitor.id);
  if (json) printJson(findings.map((finding) => ({ ...finding, facts: finding.facts ?? {} })));
  else printRows(findings.map(findingRow));
  if (findings.some(({ status }) => status === 'error')) process.exitCode = EXIT.failed;
};

async function find(monitors: Monitors, typed: string): Promise<Monitor> {
  const all = await monitors.list();
  const found = findNamed(all, typed, 'monitors');
  if (found) return found;
  const names = all.map(({ name }) => `“${name}”`).join(', ');
  throw new InputError(
    `There is no monitor named “${typed}”. ${names ? `There are: ${names}.` : 'None is saved.'}`,
  );
}
