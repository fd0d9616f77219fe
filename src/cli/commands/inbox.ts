import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { maskUrl, NotifyUrlFile, parseNotifyUrl } from '../../services/automation/inbox';
import { InputError } from '../../services/platform/input-error';
import { count } from '../../shared/format';
import { jsonFlag } from '../flags/common-flags';
import { inboxItemJson, inboxLines } from '../output/inbox-text';
import { print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

const HOW_TO_SET = '"wheelhouse inbox notify set URL" sets one.';

export function addInboxCommands(program: Command, runtime: CliRuntime): void {
  const group = program
    .command('inbox')
    .description('list all that waits for you, in every project')
    .addOption(jsonFlag())
    .action(async ({ json }: { json?: boolean }) => {
      const items = await runtime.open().inbox.list();
      if (json) printJson(items.map(inboxItemJson));
      else print(inboxLines(items));
    });

  group
    .command('dismiss')
    .description('hide items, and leave their runs and worktrees as they are')
    .argument('[ids...]', 'as "inbox" shows them')
    .option('--all', 'all that need no decision')
    .action((ids: string[], { all = false }: { all?: boolean }, command: Command) =>
      dismiss(runtime, ids, all, wantsJson(command)),
    );

  const notify = group
    .command('notify')
    .description('show which server is told of each new item')
    .action((_, command: Command) => showUrl(runtime, wantsJson(command)));
  notify
    .command('set')
    .description('tell a URL, such as ntfy’s, Slack’s or Discord’s, of each new item')
    .argument('<url>', 'or - to read it from standard input, which keeps it out of the shell’s history')
    .action(async (typed: string, _, command: Command) => {
      const { inbox } = runtime.open();
      const url = parseNotifyUrl(typed === '-' ? await text(process.stdin) : typed);
      // What waits already is recorded first, so that it is not sent.
      await inbox.list();
      new NotifyUrlFile(runtime.data).write(url);
      showUrl(runtime, wantsJson(command));
      printErr('"wheelhouse inbox notify test" sends a message to it.');
    });
  notify
    .command('off')
    .description('forget the URL')
    .action((_, command: Command) => {
      new NotifyUrlFile(runtime.data).write(undefined);
      showUrl(runtime, wantsJson(command));
    });
  notify
    .command('test')
    .description('send a test message')
    .action(async (_, command: Command) => {
      if (!new NotifyUrlFile(runtime.data).read()) throw new InputError(`No URL is set. ${HOW_TO_SET}`);
      await runtime.open().inbox.sendTest();
      if (wantsJson(command)) printJson({ sent: true });
      else print('The test message was sent.');
    });
}

/** The flag belongs to `inbox`, wherever it stands. */
function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

async function dismiss(runtime: CliRuntime, typed: string[], all: boolean, json: boolean): Promise<void> {
  if (all === typed.length > 0) throw new InputError('Give either the ids of items, or --all.');
  const { inbox } = runtime.open();
  const dismissible = (await inbox.list()).filter(({ actions }) => actions.includes('dismiss'));
  const ids = all ? dismissible.map(({ id }) => id) : [...new Set(typed)];
  await inbox.dismiss(ids);
  if (json) printJson({ dismissed: ids });
  else print(`Dismissed ${count(ids.length, 'item')}.`);
}

function showUrl(runtime: CliRuntime, json: boolean): void {
  const url = new NotifyUrlFile(runtime.data).read();
  if (json) printJson({ server: url?.origin ?? null });
  else print(url ? `New items are sent to ${maskUrl(url)}` : `No URL is told of new items. ${HOW_TO_SET}`);
}
