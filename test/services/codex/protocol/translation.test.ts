import fc from 'fast-check';
import assert from 'node:assert/strict';
import { toFileEdit } from '../../../../src/services/codex/protocol/translation/file-edits';
import { toItem } from '../../../../src/services/codex/protocol/translation/items';
import { unwrapShell } from '../../../../src/services/codex/protocol/translation/shell-command';
import { toThreadEvent } from '../../../../src/services/codex/protocol/threads/thread-events';
import { requireSupportedServer } from '../../../../src/services/codex/protocol/rpc/version';

describe('a command line', () => {
  it('is unwrapped from the system shell for any script, in either way of quoting', () => {
    const script = fc.string({ unit: fc.constantFrom(...'a \'"\\$`\n项'), size: 'medium' });
    const property = fc.property(script, (text) => {
      assert.equal(unwrapShell(`/bin/bash -lc '${text.replaceAll("'", `'\\''`)}'`), text);
      assert.equal(unwrapShell(`/usr/bin/zsh -c "${text.replace(/["\\$`]/g, '\\$&')}"`), text);
    });
    fc.assert(property, { seed: 1 });
  });

  it('is unwrapped from PowerShell too', () => {
    assert.equal(
      unwrapShell(String.raw`"C:\\Program Files\\PowerShell\\7\\pwsh.exe" -Command 'npm test'`),
      'npm test',
    );
  });

  for (const line of [
    './bin/bash -lc ls',
    '/tmp/bin/sh -c ls',
    '/bin/bash -lc ls extra',
    "/bin/bash -lc 'open",
    'ls',
  ]) {
    it(`stays whole when hiding a part would mislead: ${line}`, () => assert.equal(unwrapShell(line), line));
  }
});

describe('an item', () => {
  it('of an unknown type becomes a plain card, and an unknown notification nothing', () => {
    const item = toItem({ type: 'hologram', id: 'h', depth: 3 } as never, 'done');
    assert.partialDeepStrictEqual(item, { kind: 'unknown', title: 'hologram', status: 'done' });
    assert.equal(toThreadEvent({ method: 'hologram/spun', params: {} } as never), undefined);
  });

  it('carries a generated image as data', () => {
    const wire = {
      type: 'imageGeneration',
      id: 'i',
      status: 'completed',
      revisedPrompt: 'A wheel',
      result: 'AAAA',
    };
    assert.partialDeepStrictEqual(toItem(wire as never, 'done'), {
      source: 'generated',
      caption: 'A wheel',
      dataUrl: 'data:image/png;base64,AAAA',
    });
  });

  it('counts every line of a diff that is too long to show', () => {
    const edit = toFileEdit({ path: '/a', kind: { type: 'delete' }, diff: '+line\r\n'.repeat(2500) });
    assert.partialDeepStrictEqual(edit, { added: 0, removed: 2500, omittedLines: 501 });
  });
});

describe('the version of a server', () => {
  it('is refused when it is too old, whatever the client and the system are called', () => {
    const agent = (version) =>
      `wheelhouse/${version} (Debian 12.0.0; x86_64) xterm/0.1.0 (wheelhouse; 0.1.0)`;
    assert.throws(
      () => requireSupportedServer(agent('0.172.0')),
      /runs Codex 0\.172\.0, and Wheelhouse needs 0\.177\.3/,
    );
    for (const version of ['0.177.3', '0.1000.0', '1.0.0-alpha.1']) requireSupportedServer(agent(version));
  });
});
