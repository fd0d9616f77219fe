import { homedir } from 'node:os';

/** A file manager copies a path with quotes around it. */
export function stripQuotes(path: string): string {
  return path.replace(/^(["'])(.*)\1$/, '$2');
}

/** Reads a leading `~` as a shell would. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=[\\/])/, homedir);
}
