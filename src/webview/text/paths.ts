/** `path` relative to `folder` if it lies inside, otherwise as it is. Either may be a Windows path. */
export function relativePath(path: string, folder: string): string {
  const base = folder.replace(/[\\/]+$/, '');
  const inside = path.startsWith(base) && /^[\\/]./.test(path.slice(base.length));
  return inside ? path.slice(base.length + 1) : path;
}

export function splitPath(path: string): { readonly directory: string; readonly name: string } {
  const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
  return { directory: path.slice(0, cut === 0 ? 1 : Math.max(cut, 0)), name: path.slice(cut + 1) };
}
