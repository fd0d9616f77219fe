import fc from 'fast-check';
import assert from 'node:assert/strict';
import { describeLink, findFileReferences, parseFileReference, parseLink } from '../../src/shared/file-links';

describe('link targets', () => {
  const files = {
    'a.ts': { path: 'a.ts' },
    'a.ts:5': { path: 'a.ts', line: 5 },
    'a.ts:0': { path: 'a.ts' },
    'a.ts:5:3': { path: 'a.ts', line: 5, column: 3 },
    'a.ts:5-9': { path: 'a.ts', line: 5, endLine: 9 },
    'a.ts#L5': { path: 'a.ts', line: 5 },
    'a.ts#L5C3': { path: 'a.ts', line: 5, column: 3 },
    'a.ts#L5-L9': { path: 'a.ts', line: 5, endLine: 9 },
    'Makefile:5': { path: 'Makefile', line: 5 },
    'README.md#install': { path: 'README.md' },
    'C#/a.cs': { path: 'C#/a.cs' },
    '100%.md': { path: '100%.md' },
    '/项目/my file.ts:5': { path: '/项目/my file.ts', line: 5 },
    'C:\\x\\a.ts:5': { path: 'C:\\x\\a.ts', line: 5 },
    '/C:/x': { path: 'C:/x' },
    'file:///c%3A/x/a.ts#L5': { path: 'c:/x/a.ts', line: 5 },
    'file:///x/my%20%E6%96%87.ts:5': { path: '/x/my 文.ts', line: 5 },
    'file://localhost/x/a.ts': { path: '/x/a.ts' },
    '\\\\?\\C:\\x\\a.ts': { path: 'C:\\x\\a.ts' },
    '\\\\wsl$\\Ubuntu\\a.ts:5': { path: '\\\\wsl$\\Ubuntu\\a.ts', line: 5 },
    'file://host/share/a.ts': { path: '//host/share/a.ts' },
    'file:/x/a.ts': { path: '/x/a.ts' },
  };
  for (const [target, expected] of Object.entries(files)) {
    it(`opens ${target}`, () => assert.deepEqual(parseLink(target), { type: 'openFile', ...expected }));
  }

  it('opens web and mail addresses as URLs', () => {
    for (const url of ['https://example.com/a.ts#L5', 'http://example.com:8080/', 'mailto:a@example.com']) {
      assert.deepEqual(parseLink(url), { type: 'openUrl', url });
    }
  });

  it('leaves other schemes and empty targets inert', () => {
    const targets = [
      'javascript:alert(1)',
      'JavaScript:1',
      ' javascript:1',
      'java\tscript:x',
      'command:a.b',
      'command:1',
      'vscode://file/a.ts',
      'data:text/html,x',
      'ftp://example.com/a',
      'https://',
      '#top',
      '',
      'a%00.ts',
    ];
    for (const target of targets) assert.equal(parseLink(target), undefined, target);
  });

  it('leaves devices, and hosts without a share, inert', () => {
    const targets = [
      '\\\\?\\UNC\\host\\share\\a.ts',
      '\\\\.\\pipe\\a\\b',
      '//example.com/share/a.ts',
      '//host/a.ts',
      '/\\host/a.ts',
      '%5C%5Chost/a.ts',
      '/%2Fhost/a.ts',
      '/??/UNC/host/a.ts',
      'file://host/a.ts',
      'file://localhost.example/a.ts',
      'file:////host/a.ts',
      'file:\\\\host\\a.ts',
    ];
    for (const target of targets) assert.equal(parseLink(target), undefined, target);
  });

  it('parses any encoded path and line', () => {
    const name = fc.string({ unit: fc.constantFrom(...'ab 文#%()é'), maxLength: 8 });
    fc.assert(
      fc.property(name, fc.integer({ min: 1, max: 99999 }), (name, line) => {
        const link = parseLink(`file:///x/${encodeURIComponent(name)}.ts#L${line}`);
        assert.deepEqual(link, { type: 'openFile', path: `/x/${name}.ts`, line });
      }),
      { seed: 1 },
    );
  });
});

describe('file references', () => {
  const lookalikes = [
    'example.com:8080',
    'example.com/a.js:5',
    'localhost:3000',
    '127.0.0.1:80',
    'e.g.',
    'console.log',
    '1.2.3',
    '12:30',
    'Node.js',
    'and/or',
    'node:fs',
    'library/node:24',
    'src/*.ts',
    'https://example.com/a.ts:5',
  ];
  const linksIn = (prose: string) =>
    findFileReferences(prose).flatMap((part) => (typeof part === 'string' ? [] : describeLink(part.link)));

  it('treats inline code with a folder or a line number as a file', () => {
    for (const code of [
      'src/a.ts',
      'src/a.ts:5',
      'a.ts#L5',
      'src/a.zig:5',
      'app/[id]/page.tsx',
      '/my dir/a.ts:5',
    ]) {
      assert.ok(parseFileReference(code), code);
    }
  });

  it('does not treat hosts, versions, calls or commands as files', () => {
    for (const code of [...lookalikes, 'cat src/a.ts'])
      assert.equal(parseFileReference(code), undefined, code);
    assert.deepEqual(linksIn(`${lookalikes.join(' ')} Node.js/React.js`), []);
  });

  it('finds references in prose, without the punctuation around them', () => {
    assert.deepEqual(linksIn('See src/a.ts:5, (b.py#L2-L4) and c.rs:1:2.'), [
      'src/a.ts:5',
      'b.py:2-4',
      'c.rs:1:2',
    ]);
    assert.deepEqual(linksIn('请看src/说明.md:5的内容。'), ['src/说明.md:5']);
  });

  it('keeps every character of the prose', () => {
    const prose = fc.string({ unit: fc.constantFrom('a.ts', ':5', '#L2', ' ', '.', '/', '文', '(', '-') });
    fc.assert(
      fc.property(prose, (prose) => {
        const parts = findFileReferences(prose).map((part) => (typeof part === 'string' ? part : part.text));
        assert.equal(parts.join(''), prose);
      }),
      { seed: 1 },
    );
  });
});
