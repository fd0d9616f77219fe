import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agmsgReplyTool } from '../../../../../src/services/automation/monitors/sources/agmsg/reply-tool';
import { createAgmsg } from '../../../../support/agmsg';
import { writeFiles } from '../../../../support/codex-fixture';
import { contextIn } from './fixture';

const SALLY = { kind: 'agmsg', team: 'dev', name: 'sally', replies: true } as const;
const SCRIPT = `[ "$3" != nobody ] || { echo "nobody is not registered" >&2; exit 1; }
printf '%s\\0' "$AGMSG_STORAGE_PATH" "$@" > sent`;

function setUp(...changes: object[]) {
  const { home, root } = createAgmsg();
  writeFiles(root, { 'scripts/send.sh': SCRIPT });
  const monitors = changes.map((change) => ({ folder: home, source: { ...SALLY, ...change } }));
  const tool = agmsgReplyTool((id) => (id === 'ours' ? monitors : []), contextIn(home));
  const file = join(root, 'sent');
  return {
    call: (input: object, conversationId = 'ours') => tool.call(input, conversationId),
    sent: () => existsSync(file) && readFileSync(file, 'utf8').split('\0').slice(0, -1),
  };
}

describe('the tool that replies through agmsg', () => {
  it('hands the text to agmsg’s script as it is, under the monitor’s name', async () => {
    const { call, sent } = setUp({});
    const body = '- it\'s "$HOME" `pwd`; *\n確認';
    assert.equal(await call({ to: 'bob', body }), 'Sent to bob.');
    assert.deepEqual(sent(), ['', 'dev', 'sally', 'bob', body]);
  });

  it('points the script at a chosen store, where it needs no roster', async () => {
    const { database } = createAgmsg();
    const { call, sent } = setUp({ database, team: 'ops' });
    await call({ to: 'kim', body: 'Hi' });
    assert.deepEqual(sent(), [dirname(database), 'ops', 'sally', 'kim', 'Hi', '--force']);
  });

  it('sends nothing that the user has not allowed, or that the script could misread', async () => {
    const { call, sent } = setUp({}, { name: 'bob', replies: false }, { team: 'ops', database: 'mail.db' });
    const hi = { team: 'dev', to: 'bob', body: 'Hi' };
    await assert.rejects(call(hi, 'another'), /No monitor allows/);
    await assert.rejects(call({ ...hi, from: 'bob' }), /one of: team "dev" from "sally"; team "ops"/);
    await assert.rejects(call({ ...hi, team: null }), /one of:/);
    await assert.rejects(call({ ...hi, team: 'ops' }), /cannot write to .*mail\.db/);
    await assert.rejects(call({ ...hi, to: "o'brien" }), /member’s name/);
    await assert.rejects(call({ ...hi, body: '--force' }), /bare option/);
    await assert.rejects(call({ ...hi, to: 'nobody' }), /agmsg did not send it: nobody is not registered/);
    assert.equal(sent(), false);
  });
});
