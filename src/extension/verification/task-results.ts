// A task is a process of its own, so it hands its test results to the window in a file.
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestResults } from './test-outline';

export async function saveTaskResults(folder: string, results: TestResults): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${Date.now()}-${process.pid}`);
  await writeFile(path, JSON.stringify(results), { mode: 0o600 });
  await rename(path, `${path}.json`);
}

/** Resolves with the newest results, and deletes all. */
export async function takeTaskResults(folder: string): Promise<TestResults | undefined> {
  const names = await readdir(folder).catch((): string[] => []);
  const paths = names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
  const newest = paths.sort().at(-1);
  if (newest === undefined) return undefined;
  try {
    return JSON.parse(await readFile(newest, 'utf8')) as TestResults;
  } finally {
    await Promise.all(paths.map((path) => rm(path, { force: true })));
  }
}
