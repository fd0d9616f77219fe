import assert from 'node:assert/strict';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  PRIVATE_HOME_FILES,
  linkPrivateFiles,
  relinkHome,
} from '../../../../src/services/platform/files/private-files';
import { replaceFile } from '../../../../src/services/platform/files/atomic-write';
import { writeFiles } from '../../../support/codex-fixture';
import { describeOnLinux } from '../../../support/restricted-machine';
import { tempDir } from '../../../support/temp';

describeOnLinux('the files of a home that hold secrets', () => {
  let home: string;
  const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
  const stored = () =>
    readdirSync(join(home, 'private-files')).map((name) => read(home, 'private-files', name));
  beforeEach(() => {
    home = join(tempDir(), 'home');
    writeFiles(home, { 'auth.json': 'login', 'config.toml': 'settings' });
    linkPrivateFiles(home, PRIVATE_HOME_FILES);
  });

  it('stay readable through their links after the home is renamed and a new one is created', () => {
    renameSync(home, `${home}.old`);
    mkdirSync(home);
    linkPrivateFiles(home, PRIVATE_HOME_FILES);
    assert.deepEqual(stored(), []);
    assert.deepEqual([read(`${home}.old/auth.json`), read(`${home}.old/config.toml`)], ['login', 'settings']);
  });

  it('count as missing until they are written, and are private from then on', () => {
    assert.ok(!existsSync(join(home, '.env')));
    replaceFile(join(home, '.env'), 'key');
    assert.deepEqual(stored(), ['key', 'login', 'settings']);
  });

  it('take the content of a file that an editor saved over the link', () => {
    writeFiles(home, { draft: 'edited' });
    renameSync(join(home, 'draft'), join(home, 'config.toml'));
    relinkHome(home);
    assert.ok(lstatSync(join(home, 'config.toml')).isSymbolicLink());
    assert.deepEqual(stored(), ['login', 'edited']);
  });

  it('are deleted with their links, with a backup of all but the login', () => {
    writeFiles(home, { '.env': 'key' });
    for (const name of PRIVATE_HOME_FILES) rmSync(join(home, name));
    relinkHome(home);
    assert.deepEqual(
      ['auth.json', 'config.toml'].filter((name) => existsSync(join(home, name))),
      [],
    );
    assert.deepEqual(stored(), ['key', 'settings']);
  });

  it('are left unchanged in the user’s own home', () => {
    const own = tempDir();
    writeFiles(own, { 'auth.json': 'login' });
    relinkHome(own);
    assert.deepEqual(readdirSync(own), ['auth.json']);
    assert.ok(lstatSync(join(own, 'auth.json')).isFile());
  });
});
