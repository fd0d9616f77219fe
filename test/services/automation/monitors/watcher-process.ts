// A process that runs monitors, for a test to kill. It acknowledges each request by echoing it.
import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { createServices } from '../../../../src/services/create-services';
import { FAST_LIMITS } from './fixture';

const [label = '', conversationId = ''] = process.argv.slice(2);
const log = { info() {}, warn() {}, error() {} };
const options = { env: process.env, userHome: homedir(), clientVersion: '1.2.3', settings: () => ({}) };
const { monitors, conversations, codex } = createServices({
  ...options,
  label,
  log,
  monitorRateLimits: FAST_LIMITS,
});

process.on('disconnect', () => process.exit());
process.on('message', async (request) => {
  if (request === 'killCodex') process.kill(codex.server.pid!, 'SIGKILL');
  if (request === 'interrupt') {
    const conversation = conversations.get(conversationId)!;
    assert.ok(conversation.runsHere, 'The owner of the monitor must be the one that runs the turn.');
    await conversation.stop();
    await conversation.settled();
    conversation.queue.resume();
  }
  process.send!(request);
});
monitors.start();
process.send!('ready');
