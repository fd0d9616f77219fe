import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DesktopNotifier } from '../../../../src/services/platform/process/desktop-notifier';
import { tempDir } from '../../../support/temp';

const TEXT = `-x "$(echo a)" 'b' <i>&\\n 项目`;
const AWAY = { focused: false, remote: false };

/** A notifier whose PATH holds only a program that records how it was called. */
function notifierWith(program: string, platform: NodeJS.Platform) {
  const folder = tempDir();
  const record = join(folder, 'record');
  const script = `#!/bin/sh\nprintf '%s\\n' "$WHEELHOUSE_NOTICE" "$@" > "$RECORD"\n`;
  writeFileSync(join(folder, program), script, { mode: 0o755 });
  const warnings: string[] = [];
  const log = { info() {}, warn: (line: string) => void warnings.push(line), error() {} };
  const notifier = new DesktopNotifier({ PATH: folder, RECORD: record }, log, platform);
  async function show(text: string, window = AWAY) {
    await notifier.show(text, window);
    if (!existsSync(record)) return undefined;
    const [variable, ...args] = readFileSync(record, 'utf8').trimEnd().split('\n');
    return { variable, args };
  }
  return { show, warnings };
}

describe('notifications of the operating system', () => {
  it('give notify-send one line, without markup or escapes', async () => {
    const { args } = (await notifierWith('notify-send', 'linux').show(`${TEXT}\n\0more`))!;
    assert.deepEqual(args.slice(1), ['--', 'Wheelhouse', `-x "$(echo a)" 'b' &lt;i&gt;&amp;\\\\n 项目 more`]);
  });

  it('give osascript the text as an argument of a constant script', async () => {
    const { show } = notifierWith('osascript', 'darwin');
    const [odd, plain] = [await show(TEXT), await show('Plain')];
    assert.deepEqual(odd!.args, [...plain!.args.slice(0, -1), TEXT]);
  });

  it('give PowerShell the text in a variable', async () => {
    const { show } = notifierWith('powershell.exe', 'win32');
    const [odd, plain] = [await show(TEXT), await show('Plain')];
    assert.deepEqual(odd, { variable: TEXT, args: plain!.args });
  });

  it('are not sent from a focused or a remote window', async () => {
    const { show } = notifierWith('notify-send', 'linux');
    assert.equal(await show(TEXT, { ...AWAY, focused: true }), undefined);
    assert.equal(await show(TEXT, { ...AWAY, remote: true }), undefined);
  });

  it('only log that the program is missing', async () => {
    const { show, warnings } = notifierWith('other', 'linux');
    await show(TEXT);
    assert.match(warnings.join(), /notify-send could not show/);
  });
});
