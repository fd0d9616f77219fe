import assert from 'node:assert/strict';
import { findSandboxFault } from '../../../../src/services/gate/checks/sandbox-faults';
import { describeOnLinux } from '../../../support/restricted-machine';

describeOnLinux('the sandbox setting suggested for a failed check', () => {
  const settingFor = async (output: string) =>
    (await findSandboxFault(output, { root: '/app', home: '/home/me', withheld: ['NPM_TOKEN'] }))?.setting;

  for (const [output, setting] of [
    [
      `error: failed to create directory \`/home/me/.cargo/registry\`\n\nCaused by:\n  Read-only file system (os error 30)`,
      { write: ['~/.cargo/registry'] },
    ],
    [
      `  File "/usr/lib/python3/os.py", line 2\nOSError: [Errno 30] Read-only file system: '/var/cache/my tool/a.db'`,
      { write: ['/var/cache/my tool'] },
    ],
    [`touch: cannot touch 'out.txt': Read-only file system`, { write: ['.'] }],
    ['/bin/sh: 1: cannot create a.js: Read-only file system', { write: ['.'] }],
    ['/usr/bin/bash: a.js: Read-only file system', { write: ['.'] }],
    ['/opt/build.sh: line 3: /var/out/a.js: Read-only file system', { write: ['/var/out'] }],
    [`touch: cannot touch '/home/me/out.txt': Read-only file system`, { home: 'temporary' }],
    [
      `EROFS: read-only file system, mkdir '/home/me/.node-spawn-wrap-31-9f2c41d07be3'`,
      { home: 'temporary' },
    ],
    [`EROFS: read-only file system, mkdir '/home/me/.m2'`, { write: ['~/.m2'] }],
    [`touch: cannot touch '/home/out.txt': Read-only file system`, false],
    [
      'npm error 403 403 Forbidden - GET https://packages.example.com/left-pad',
      { hosts: ['packages.example.com'] },
    ],
    [
      'go: a.example/b@v1.0.0: Get "https://modules.example.org/a.example/b/@v/v1.0.0.zip": Forbidden',
      { hosts: ['modules.example.org'] },
    ],
    ['Error: getaddrinfo EAI_AGAIN db.example.com', { network: true }],
    ['Error: listen EPERM: operation not permitted /tmp/tsx-0/1.pipe', { network: true }],
    ['E       PermissionError: [Errno 1] Operation not permitted', { network: true }],
    ['SystemError: uv_interface_addresses returned Unknown system error 1', { network: true }],
    ['Failed to replace env in config: ${NPM_TOKEN}', { variables: ['NPM_TOKEN'] }],
    ['expected 200, got 403 Forbidden from http://example.com/admin', undefined],
    ['--- FAIL: TestMiddlewareNotFound (0.00s)', undefined],
    ['  ✔ reports ENOTFOUND and EROFS', undefined],
    ['AssertionError: 2 !== 5\n    at /app/test/sum.test.js:3:1', undefined],
  ] as const) {
    it(`is ${JSON.stringify(setting) ?? 'nothing'} after: ${output.split('\n').at(-1)!}`, async () => {
      assert.deepEqual(await settingFor(output), setting);
    });
  }
});
