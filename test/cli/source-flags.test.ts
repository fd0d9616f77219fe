import { Command } from 'commander';
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { addSourceFlags, readSource } from '../../src/cli/flags/source-flags';
import type { SourceKind } from '../../src/shared/monitor-sources';

function parse(kind: SourceKind, ...args: string[]): unknown {
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  addSourceFlags(command, kind).parse(args, { from: 'user' });
  return JSON.parse(JSON.stringify(readSource(command, kind)));
}

describe('the flags of an event source', () => {
  it('reads each type of setting', () => {
    assert.deepEqual(parse('agmsg', '--team', 't', '--name', 'n', '--agmsg-db', '~/m.db', '--mark-read'), {
      kind: 'agmsg',
      team: 't',
      name: 'n',
      database: '~/m.db',
      markRead: true,
    });
    assert.deepEqual(parse('file', '--path', 'a.log'), {
      kind: 'file',
      path: resolve('a.log'),
      format: 'lines',
    });
    assert.deepEqual(parse('command', '--', 'tail', '-f'), { kind: 'command', command: ['tail', '-f'] });
    assert.deepEqual(parse('webhook', '--port', '80'), { kind: 'webhook', port: 80 });
  });

  it('refuses a missing or invalid value', () => {
    assert.throws(() => parse('file'), /--path/);
    assert.throws(() => parse('file', '--path', 'a', '--format', 'xml'), /one of lines, jsonl/);
    assert.throws(() => parse('webhook', '--port', '70000'), /from 1 to 65535/);
  });
});
