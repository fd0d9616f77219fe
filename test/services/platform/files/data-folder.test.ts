import assert from 'node:assert/strict';
import { chmodSync, chownSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { tempDir } from '../../../support/temp';

function folderWith(mode: number): string {
  const folder = tempDir();
  chmodSync(folder, mode);
  return folder;
}

const open = (folder: string, home = tempDir()) => new DataFolder({ WHEELHOUSE_HOME: folder }, home);
const modeOf = (folder: string) => statSync(folder).mode & 0o7777;

describe('a data folder that exists', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });

  it('is made private, also behind a link', () => {
    const [folder, linked, link] = [folderWith(0o755), folderWith(0o770), join(tempDir(), 'link')];
    symlinkSync(linked, link);
    open(folder);
    open(link);
    assert.deepEqual([modeOf(folder), modeOf(linked)], [0o700, 0o700]);
  });

  it('is not written to if it is private', () => {
    const folder = folderWith(0o500);
    const changed = () => statSync(folder, { bigint: true }).ctimeNs;
    const before = changed();
    open(folder);
    assert.deepEqual([modeOf(folder), changed()], [0o500, before]);
  });

  it('is refused, and left as it is, if other programs use it', () => {
    const [shared, home] = [folderWith(0o1777), folderWith(0o755)];
    assert.throws(() => open(shared), /cannot make it private \(other programs.*Set WHEELHOUSE_HOME/);
    assert.throws(() => open(home, home), /other programs use it too/);
    assert.deepEqual([modeOf(shared), modeOf(home)], [0o1777, 0o755]);
  });

  it('is refused if it belongs to another user', function () {
    if (process.getuid?.() !== 0) this.skip();
    const folder = folderWith(0o700);
    chownSync(folder, 12345, 12345);
    assert.throws(() => open(folder), /belongs to another user/);
  });
});
