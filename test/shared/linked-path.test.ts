import assert from 'node:assert/strict';
import { posix, win32 } from 'node:path';
import { resolveLinkedPath } from '../../src/extension/file-menu/linked-path';

describe('the file that a link opens', () => {
  it('is found from the folder, on Windows and on its own share', () => {
    assert.equal(resolveLinkedPath('src/a.ts', 'C:\\x', win32), 'C:\\x\\src\\a.ts');
    assert.equal(resolveLinkedPath('D:/_b/.env', 'C:\\x', win32), 'D:\\_b\\.env');
    assert.equal(resolveLinkedPath('a.ts', '\\\\host\\share\\x', win32), '\\\\host\\share\\x\\a.ts');
    assert.equal(
      resolveLinkedPath('//HOST/share/a.ts', '\\\\host\\share\\x', win32),
      '\\\\HOST\\share\\a.ts',
    );
  });

  it('is never on another machine', () => {
    for (const path of [
      '\\\\other\\share\\a.ts',
      '//other/share/a.ts',
      '/\\other\\share\\a.ts',
      '\\\\?\\UNC\\other\\a',
    ]) {
      for (const folder of ['C:\\x', '\\\\host\\share']) {
        assert.throws(() => resolveLinkedPath(path, folder, win32), /another machine/);
      }
      assert.throws(() => resolveLinkedPath(path, '/x', posix), /another machine/);
    }
  });
});
