// A window in a separate process, for a test to kill. It starts a turn, queues a message and prints the id.
import { homedir } from 'node:os';
import { createServices } from '../../../src/services/create-services';

const log = { info() {}, warn() {}, error: console.error };
const options = { env: process.env, userHome: homedir(), clientVersion: '1.2.3', settings: () => ({}) };
const conversation = createServices({ ...options, label: 'Doomed', log }).conversations.create(
  process.argv[2],
);
conversation.composer.send('Start', 'queue');
conversation.composer.send('Queued', 'queue');
console.log(conversation.id);
