import assert from 'node:assert/strict';
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { linkHomeFiles } from '../../src/services/private-files';
import { replaceFile } from '../../src/services/whole-file';
import { writeFiles } from '../support/codex-fixture';
import { describeOnLinux } from '../support/restricted-machine';
import { tempDir } from '../support/temp';

describeOnLinux('the files of a home that hold secrets', () => {
  let data: string;
  let home: string;
  const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
  const stored = () =>
    readdirSync(join(data, 'private/home')).map((name) => read(data, 'private/home', name));
  beforeEach(() => {
    data = tempDir();
    home = join(data, 'home');
    writeFiles(home, { 'auth.json': 'login', 'config.toml': 'settings' });
    linkHomeFiles(data, home);
  });

  it('are moved whole, and stay under their names, also in a copy of the data folder', () => {
    linkHomeFiles(data, home);
    assert.deepEqual(stored(), ['login', 'settings']);
    const copy = tempDir();
    cpSync(data, copy, { recursive: true, verbatimSymlinks: true });
    rmSync(data, { recursive: true });
    assert.deepEqual([read(copy, 'home/auth.json'), read(copy, 'home/config.toml')], ['login', 'settings']);
  });

  it('count as missing until they are written, and are private from then on', () => {
    assert.ok(!existsSync(join(home, '.env')));
    replaceFile(join(home, '.env'), 'key');
    assert.deepEqual(stored(), ['key', 'login', 'settings']);
  });

  it('take in what an editor has saved in the place of the link', () => {
    writeFiles(home, { draft: 'edited' });
    renameSync(join(home, 'draft'), join(home, 'config.toml'));
    linkHomeFiles(data, home);
    assert.ok(lstatSync(join(home, 'config.toml')).isSymbolicLink());
    assert.deepEqual(stored(), ['login', 'edited']);
  });

  it('go with their links, and leave a copy of the settings alone', () => {
    for (const name of ['auth.json', 'config.toml']) rmSync(join(home, name));
    linkHomeFiles(data, home);
    assert.deepEqual(
      ['auth.json', 'config.toml'].filter((name) => existsSync(join(home, name))),
      [],
    );
    assert.deepEqual(stored(), ['settings']);
  });

  it('are left as they are in a home outside the data folder', () => {
    const own = tempDir();
    writeFiles(own, { 'auth.json': 'login' });
    linkHomeFiles(data, own);
    assert.deepEqual(readdirSync(own), ['auth.json']);
    assert.ok(lstatSync(join(own, 'auth.json')).isFile());
  });
});
