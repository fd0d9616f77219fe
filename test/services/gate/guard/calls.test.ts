import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findCalls } from '../../../../src/services/gate/guard/calls/calls';
import { commandsIn } from '../../../../src/services/gate/guard/calls/shell';
import type { Check } from '../../../../src/services/gate/profile-types';
import { put } from '../../snapshots/fixture';

const FILES = ['a.js', 'b.js', 'a.py', 'a.sh', 'a.ps1', 'src/work.js', 'tools/c.js', 'tools/d.sh'];

function project(more: Record<string, string> = {}) {
  const files = { ...Object.fromEntries(FILES.map((path) => [path, ''])), ...more };
  const folder = put(files);
  return (command: string | string[], options: Partial<Check> = {}) => {
    const words = typeof command === 'string' ? command.split(' ') : command;
    const checks = [{ command: words, workdir: '.', env: {}, ...options } as Check];
    return findCalls(folder, { id: 'p', name: 'P', protected: [], checks }, Object.keys(files));
  };
}

const manifest = (scripts: Record<string, string>) => JSON.stringify({ scripts });

describe('the scripts that a check calls', () => {
  it('are told from the work that it only reads', () => {
    const callsOf = project({ app: '\0compiled' });
    const expected: Record<string, string[]> = {
      'node a.js src/work.js': ['a.js'],
      'node --require ./b.js --import=./tools/c.js a': ['a.js', 'b.js', 'tools/c.js'],
      'node --test tools/*.js': ['tools/c.js'],
      'node tools\\c.js': ['tools/c.js'],
      'C:\\Python\\python3.12.exe -u a.py': ['a.py'],
      'powershell -NoProfile -File a.ps1': ['a.ps1'],
      './tools/d.sh src/work.js': ['tools/d.sh'],
      'npx --yes c8 --include src/work.js node a.js': ['a.js'],
      'uv run pytest a.py::test_one': ['a.py'],
      'pnpm exec tsx a.js': ['a.js'],
      'eslint -c a.js src/work.js': ['a.js'],
      'node --check src/work.js': [],
      'python -m py_compile a.py': [],
      'bash -n a.sh': [],
      'grep -c src/work.js a.js': [],
      './app': [],
    };
    const found = Object.keys(expected).map((command) => [command, callsOf(command).called]);
    assert.deepEqual(Object.fromEntries(found), expected);
  });

  it('are found from its folder, its environment and a command line for a shell', () => {
    const callsOf = project();
    assert.deepEqual(callsOf('node c.js', { workdir: 'tools' }).called, ['tools/c.js']);
    assert.deepEqual(callsOf('jest', { env: { NODE_OPTIONS: '-r ./b.js' } }).called, ['b.js']);
    const line = 'CI=1 node "a.js" > src/work.js && (cd tools; sh d.sh) # node b.js';
    assert.deepEqual(callsOf(['sh', '-ec', line]).called, ['a.js', 'tools/d.sh']);
  });

  it('are followed through package scripts, their hooks and shell scripts', () => {
    const { called, packageScripts } = project({
      'package.json': `\uFEFF${manifest({
        pretest: 'node b.js',
        test: 'run-s test:* && npm test',
        'test:unit': 'bash tools/d.sh',
        start: 'node src/work.js',
      })}`,
      'tools/d.sh': '#!/bin/sh\r\nnode "$(dirname "$0")/c.js"\r\n. ./a.sh\r\n',
      'a.sh': 'python3 a.py; sh tools/d.sh',
    })('npm.cmd t');
    assert.deepEqual(called, ['a.py', 'a.sh', 'b.js', 'tools/c.js', 'tools/d.sh']);
    const reached = new Map(packageScripts).get('package.json') ?? [];
    assert.ok(['test', 'pretest', 'posttest', 'test:unit'].every((name) => reached.includes(name)));
    assert.ok(!reached.includes('start'));
  });

  it('are followed into the packages of a workspace', () => {
    const callsOf = project({ 'package.json': '{}', 'tools/package.json': manifest({ test: 'node c.js' }) });
    assert.deepEqual(callsOf('npm test').called, []);
    for (const command of ['npm test --workspaces', 'pnpm -r test', 'npx turbo run test']) {
      assert.deepEqual(callsOf(command).called, ['tools/c.js'], command);
    }
  });

  it('are followed through the goals of a makefile', () => {
    const callsOf = project({
      Makefile: 'PY ?= python3\ninclude rules.mk\ntest: lint\n\t@$(PY) a.py\nrun:\n\tnode src/work.js\n',
      'rules.mk': 'lint:\n\t-sh \\\n\t  a.sh\n\t$(MAKE) -C tools\n',
      'tools/Makefile': '.PHONY: all\nall: ; node c.js\n',
    });
    const called = ['Makefile', 'a.py', 'a.sh', 'rules.mk', 'tools/Makefile', 'tools/c.js'];
    assert.deepEqual(callsOf('make -j 2 test').called, called);
  });

  it('cannot be displaced by a new file', () => {
    const callsOf = project({
      Makefile: '',
      'package.json': manifest({ test: 'mocha && node a.js' }),
      'node_modules/.bin/mocha': '',
    });
    const displacing = {
      'make check': ['GNUmakefile', 'check'],
      'python -m pytest': ['pytest.py', 'pytest/__main__.py'],
      'npm test': ['node_modules/.bin/node', 'node_modules/.bin/mocha'],
    };
    for (const [command, paths] of Object.entries(displacing)) {
      const { reserved } = callsOf(command);
      for (const path of paths) assert.ok(reserved.includes(path), `${command}: ${path}`);
    }
  });

  it('are existing files, for any command at all', () => {
    const more = {
      Makefile: 'A = $(A)$(A)\nx: x\n\tmake x $(A)',
      'package.json': manifest({ x: 'npm run x' }),
    };
    const callsOf = project(more);
    const known = [
      'npm',
      'run',
      'x',
      'make',
      'sh',
      '-c',
      'node',
      '-m',
      '--test',
      'npx',
      'cd',
      '*',
      '[*',
      '&&',
    ];
    const word = fc.oneof(fc.constantFrom(...known, ...FILES), fc.stringMatching(/^[^/\\]{0,6}$/));
    const property = fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (command) => {
      for (const path of callsOf(command).called)
        assert.ok([...FILES, ...Object.keys(more)].includes(path), path);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('keep their quoted words whole', () => {
    const words = fc.array(fc.stringMatching(/^[a-z ;&|#()<>"$]*$/), { minLength: 1, maxLength: 4 });
    const property = fc.property(
      fc.array(words),
      fc.constantFrom(' && ', ';', '\r\n', ' | '),
      (commands, gap) => {
        const text = commands.map((command) => command.map((word) => `'${word}'`).join(' ')).join(gap);
        assert.equal(JSON.stringify(commandsIn(text)), JSON.stringify(commands));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});
