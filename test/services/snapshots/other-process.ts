// A second process on a snapshot database. It never disposes, so it exits only if idle workers do not keep it alive.
import { Snapshots } from '../../../src/services/snapshots/snapshots';

async function main(databasePath: string, action: string, argument: string): Promise<void> {
  const snapshots = new Snapshots(databasePath, { info() {}, warn() {}, error() {} }, { storeBytes: 0 });
  if (action === 'take') console.log(JSON.stringify(await snapshots.take(argument)));
  if (action === 'collect') {
    for (let round = 0; round < Number(argument); round++)
      await snapshots.collectGarbage({ snapshots: [], blobs: [] });
  }
}

void main(...(process.argv.slice(2) as [string, string, string]));
