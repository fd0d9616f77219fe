// Watches the command in its arguments until it is killed, and prints the command's first line.
import { contextIn, follow, openStore } from './fixture';

async function main([home, ...command]: string[]) {
  const watcher = await follow({ kind: 'command', command }, contextIn(home, {}, openStore(home)));
  await watcher.watch();
  console.log((await watcher.whenWoken())[0]!.body);
}

void main(process.argv.slice(2));
