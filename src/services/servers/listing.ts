// The listening servers of ours: a file for each, named by its process id, that holds its endpoint.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../processes';

/** Returns the function that takes it off the list. */
export function listServer(folder: string, pid: number, endpoint: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const remove = (name: string): void => rmSync(join(folder, name), { force: true });
  for (const name of readdirSync(folder)) if (!isRunning(Number(name))) remove(name);
  writeFileSync(join(folder, String(pid)), endpoint);
  return () => remove(String(pid));
}

export function listedServers(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => isRunning(Number(name))) : [];
  return names.map((name) => readFileSync(join(folder, name), 'utf8')).filter(Boolean);
}
