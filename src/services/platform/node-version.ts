/** better-sqlite3 crashes the process, uncatchably, on an older Node-API. */
const MIN_NODE_API_LEVEL = 10;

export class UnsupportedNodeError extends Error {
  constructor() {
    super(`Wheelhouse needs Node 22.14 or newer, and this is Node ${process.versions.node}.`);
  }
}

export function isSupportedNode(): boolean {
  return Number(process.versions.napi) >= MIN_NODE_API_LEVEL;
}

export function requireSupportedNode(): void {
  if (!isSupportedNode()) throw new UnsupportedNodeError();
}
