// A window in a process of its own that undoes a conversation's last turn, and dies once the file `b` is written.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createServices } from '../../../src/services/create-services';
import { beforeEachWrite } from './before-each-write';

const options = { env: process.env, userHome: homedir(), clientVersion: '1.2.3', settings: () => ({}) };
const { conversations, review } = createServices({ ...options, label: 'Killed', log: console });
const conversation = conversations.get(process.argv[2]!)!;
beforeEachWrite(review.contents, () => {
  if (readFileSync(join(conversation.state.folder, 'b'), 'utf8') === 'old\n')
    process.kill(process.pid, 'SIGKILL');
});
void review.undo.lastTurn(conversation);
