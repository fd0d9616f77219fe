// A small project for each toolchain. Each has a failing test, and one that needs a server on loopback.
import { execaSync } from 'execa';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeFiles } from '../support/codex-fixture';
import { initRepository } from '../support/git';
import { tempDir } from '../support/temp';

export interface Project {
  /** `source` has `a - b` where `a + b` belongs. */
  readonly source: string;
  readonly files: Record<string, string>;
  /** What a user has done before, such as installing the dependencies. */
  readonly prepare?: (folder: string, env: NodeJS.ProcessEnv) => void;
}

const SERVES = `async () => {
  const server = require('node:http').createServer((_, response) => response.end('up')).listen(0, '127.0.0.1');
  await require('node:events').once(server, 'listening');
  const answer = await fetch('http://127.0.0.1:' + server.address().port);
  assert.equal(await answer.text(), 'up');
  server.close().closeAllConnections();
}`;

function nodeProject(test: string, header: string): Project {
  const runner = test.split(' ')[0]!;
  return {
    source: 'sum.js',
    files: {
      'package.json': JSON.stringify({
        name: 'sum',
        scripts: { test },
        devDependencies: runner === 'node' ? {} : { [runner]: '*' },
      }),
      '.gitignore': 'node_modules\n',
      'sum.js': 'exports.sum = (a, b) => a - b;\n',
      'test/sum.test.js': `${header}\nconst assert = require('node:assert');
it('adds', () => assert.equal(require('../sum.js').sum(2, 3), 5));\nit('serves', ${SERVES});\n`,
    },
    // Copied, since runners write their caches there.
    prepare: (folder) =>
      runner !== 'node' &&
      cpSync(process.env.WHEELHOUSE_TEST_RUNNERS!, join(folder, 'node_modules'), {
        recursive: true,
        verbatimSymlinks: true,
      }),
  };
}

export const PROJECTS: Record<string, Project> = {
  'npm and node:test': nodeProject('node --test', `const { it } = require('node:test');`),
  'npm and Jest': nodeProject('jest', ''),
  'npm and Vitest': nodeProject('vitest run --globals', ''),
  'npm and Mocha': nodeProject('mocha', ''),
  'pnpm and node:test': {
    ...nodeProject('node --test', `const { it } = require('node:test');`),
    prepare: (cwd, env) => execaSync('pnpm', ['install', '--offline'], { cwd, env, extendEnv: false }),
  },
  pytest: {
    source: 'calc.py',
    files: {
      'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
      'calc.py': 'def add(a, b):\n    return a - b\n',
      'tests/test_calc.py': `import socket\nfrom calc import add\n
def test_adds():\n    assert add(2, 3) == 5\n
def test_serves(tmp_path):\n    (tmp_path / "a").write_text("")\n    with socket.create_server(("127.0.0.1", 0)) as server:\n        socket.create_connection(server.getsockname()).close()\n`,
    },
  },
  Cargo: {
    source: 'src/lib.rs',
    files: {
      '.gitignore': 'target\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n',
      'tests/sum.rs': `use std::net::{TcpListener, TcpStream};\n#[test]\nfn adds() { assert_eq!(sum::add(2, 3), five::FIVE); }
#[test]\nfn serves() { let server = TcpListener::bind("127.0.0.1:0").unwrap(); TcpStream::connect(server.local_addr().unwrap()).unwrap(); }\n`,
    },
    // A dependency in Cargo's own cache, which the sandbox only reads.
    prepare(cwd, env) {
      const manifest = (name: string) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
      const five = tempDir();
      writeFiles(five, { 'Cargo.toml': manifest('five'), 'src/lib.rs': 'pub const FIVE: i32 = 5;\n' });
      initRepository(five);
      writeFiles(cwd, {
        'Cargo.toml': `${manifest('sum')}[dependencies]\nfive = { git = "${pathToFileURL(five)}" }\n`,
      });
      execaSync('cargo', ['fetch'], { cwd, env, extendEnv: false });
    },
  },
  Go: {
    source: 'sum.go',
    files: {
      'go.mod': 'module example.com/sum\n\ngo 1.18\n',
      'sum.go': 'package sum\n\nfunc Add(a, b int) int { return a - b }\n',
      'sum_test.go': `package sum\n\nimport ("net"; "testing")\n
func TestAdds(t *testing.T) { if Add(2, 3) != 5 { t.Fatal("it does not add") } }
func TestServes(t *testing.T) {\n  server, err := net.Listen("tcp", "127.0.0.1:0")\n  if err == nil { _, err = net.Dial("tcp", server.Addr().String()) }\n  if err != nil { t.Fatal(err) }\n}\n`,
    },
  },
};
