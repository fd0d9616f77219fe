import * as vscode from 'vscode';

/** Serves bytes rather than text, so that encodings, binary files and images work as they do on a disk. */
export function registerReadOnlyFiles(
  scheme: string,
  read: (uri: vscode.Uri) => Promise<Uint8Array>,
  onChange?: vscode.Event<readonly vscode.Uri[]>,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  // VS Code rereads a file only if its size or modification time has changed.
  let mtime = Date.now();
  const subscription = onChange?.((uris) => {
    mtime = Math.max(mtime + 1, Date.now());
    changed.fire(uris.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  });
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => vscode.Disposable.from(),
    stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime, size: (await read(uri)).length }),
    readFile: read,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const options = { isReadonly: true, isCaseSensitive: true };
  const registration = vscode.workspace.registerFileSystemProvider(scheme, provider, options);
  return vscode.Disposable.from(registration, changed, ...(subscription ? [subscription] : []));
}
