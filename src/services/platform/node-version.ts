/** better-sqlite3 crashes the process, uncatchably, on an older Node-API. */
const NODE_API_LEVEL = 10;

export class OldNodeError extends Error {
  constructor() {
    super(`Wheelhouse needs Node 22.14 or newer, and this is Node ${process.versions.node}.`);
  }
}

export function isFitNode(): boolean {
  return Number(process.versions.napi) >= NODE_API_LEVEL;
}

export function requireFitNode(): void {
  if (!isFitNode()) throw new OldNodeError();
}
