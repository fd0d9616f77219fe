import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isLinkedPackage } from '../../../../src/services/gate/copies/copy-folder';
import { ProjectCopy } from '../../../../src/services/gate/copies/project-copy';
import { Git } from '../../../../src/services/platform/git/git';
import { writeFiles } from '../../../support/codex-fixture';
import { git, initRepository } from '../../../support/git';
import { tempDir } from '../../../support/temp';

const IN_STORE = '.pnpm/eslint-config-x@1.0.0/node_modules/eslint-config-x';

describe('a copy of a project', () => {
  let root: string;
  let copy: ProjectCopy;
  const read = (path: string, folder = copy.folder) => readFileSync(join(folder, path), 'utf8');

  beforeEach(async () => {
    root = tempDir('a monorepo');
    writeFiles(root, {
      '.gitignore': 'node_modules\ntarget\n',
      'tsconfig.json': 'shared',
      'node_modules/dep/index.js': 'installed',
      'node_modules/@team/eslint-config/flat/index.js': 'rules',
      [`node_modules/${IN_STORE}/index.js`]: 'rules',
      'lib/index.js': 'sibling',
      'app/index.js': 'present',
      'app/private/key': 'secret',
      'app/target/dep.o': 'built',
    });
    symlinkSync(join(root, 'app'), join(root, 'node_modules/app'), 'junction');
    symlinkSync(join(root, 'lib'), join(root, 'app/linked'), 'junction');
    symlinkSync(join(root, 'node_modules', IN_STORE), join(root, 'node_modules/eslint-config-x'), 'junction');
    utimesSync(join(root, 'app/target/dep.o'), 1000, 1000);
    initRepository(root);
    const isIgnored = async (path: string) => path === 'target';
    copy = await ProjectCopy.create(join(root, 'app'), {
      scratch: tempDir(),
      git: new Git(process.env),
      hidden: ['private'],
      isConfined: true,
      isIgnored,
    });
  });
  afterEach(() => copy.dispose());

  it('has what lies above the project, its history and its build output, but nothing hidden', () => {
    assert.deepEqual(
      ['../tsconfig.json', '../lib/index.js', '../node_modules/dep/index.js'].map((path) => read(path)),
      ['shared', 'sibling', 'installed'],
    );
    assert.equal(realpathSync(join(copy.folder, '../node_modules/app')), copy.folder);
    assert.equal(git(copy.folder, 'rev-parse', 'HEAD'), git(root, 'rev-parse', 'HEAD'));
    assert.equal(statSync(join(copy.folder, 'target/dep.o')).mtimeMs, 1_000_000);
    assert.ok(!existsSync(join(copy.folder, 'private')));
    assert.equal(realpathSync(join(copy.folder, '../tsconfig.json')), join(root, 'tsconfig.json'));
  });

  it('has its own shared ESLint configurations, which judge a file by the path from their real folder', () => {
    const packages = join(copy.folder, '../node_modules');
    const real = (path: string) => realpathSync(join(packages, path));
    const scoped = '@team/eslint-config/flat';
    assert.equal(real(`${scoped}/index.js`), join(packages, scoped, 'index.js'));
    assert.equal(real('eslint-config-x/index.js'), join(packages, IN_STORE, 'index.js'));
    assert.equal(real('dep'), join(root, 'node_modules/dep'));
    // What is copied must be searched for denied files.
    const isLinked = (path: string) => isLinkedPackage(`node_modules/${path}`);
    assert.deepEqual([scoped, IN_STORE, '@team', 'dep', '.pnpm/@a+b@1'].filter(isLinked), [
      'dep',
      '.pnpm/@a+b@1',
    ]);
  });

  it('swaps files and puts them back, and never writes through a link', async () => {
    await copy.override(
      new Map([
        ['index.js', undefined],
        ['new/a.js', { content: 'new' }],
        ['private/key', { content: 'old secret' }],
      ]),
    );
    assert.deepEqual(
      ['index.js', 'new/a.js', 'private'].map((path) => existsSync(join(copy.folder, path))),
      [false, true, false],
    );
    await copy.override(new Map());
    assert.deepEqual([read('index.js'), existsSync(join(copy.folder, 'new'))], ['present', false]);

    for (const path of ['linked/index.js', '../lib/index.js', '../../../../elsewhere'])
      await assert.rejects(
        copy.override(new Map([[path, { content: 'changed' }]])),
        /behind a link, or outside/,
      );
    await copy.dispose();
    assert.deepEqual(
      ['lib/index.js', 'node_modules/dep/index.js', 'app/index.js'].map((path) => read(path, root)),
      ['sibling', 'installed', 'present'],
    );
  });
});
