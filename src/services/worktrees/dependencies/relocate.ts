// The installed files that hold a path of the project, and how each reads in a copy.
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { moveInText, movePath, type Move } from './path-moves';

const HOLDS_PATHS = [
  // pnpm's launchers and records.
  /(^|\/)\.bin\/[^/]+$|^\.modules\.yaml$|^\.pnpm-workspace-state[^/]*$/,
  // A virtual environment's scripts, and its editable installs.
  /^(bin|Scripts)\/[^/]+$|^pyvenv\.cfg$/,
  /\/site-packages\/([^/]+\.(pth|egg-link)|_[^/]*editable[^/]*\.py|[^/]+\/direct_url\.json)$/,
];
/** A larger file among the scripts is a compiled program. */
const MAX_SCRIPT_BYTES = 1024 * 1024;
/** Linux reads no more of a script's first line. */
const MAX_SHEBANG_CHARS = 127;
/** pip's launcher on Windows is a program, then a `#!` line, then a ZIP archive that it finds from the end. */
const PIP_LAUNCHER_LINE = /#![^\0\n]+\n[\r\n]*(?=PK\p{Cc}{2})/u;

/** `path` is within the installed folder. */
export function mayHoldPaths(path: string, size: number): boolean {
  return size <= MAX_SCRIPT_BYTES && HOLDS_PATHS.some((pattern) => pattern.test(path));
}

/** Undefined for a launcher that cannot be changed: it would start the original's Python, and install there. */
export function relocateFile(moves: readonly Move[], path: string, content: Buffer): Buffer | undefined {
  const text = content.toString('latin1');
  if (!content.includes(0)) {
    const moved = moveInText(moves, text);
    return moved === text ? content : Buffer.from(quotePaths(moves, basename(path), moved), 'latin1');
  }
  if (!path.endsWith('.exe') || moveInText(moves, text) === text) return content;
  const launcher = text.replace(PIP_LAUNCHER_LINE, (line) =>
    moveInText(moves, line).replace(/^#!([^"].*\.exe)/, '#!"$1"'),
  );
  return launcher === text ? undefined : Buffer.from(launcher, 'latin1');
}

/** The new path may have a space, or be longer, where the old one needed no quotes. */
function quotePaths(moves: readonly Move[], name: string, text: string): string {
  const folder = Buffer.from(moves[0]?.[1] ?? '').toString('latin1');
  const [line = ''] = text.split('\n', 1);
  if (line.startsWith(`#!${folder}/`) && (folder.includes(' ') || line.length > MAX_SHEBANG_CHARS)) {
    const [program, ...flags] = line.slice(`#!${folder}`.length).split(' ');
    // To the shell this starts Python on the file, and to Python it is a string.
    const command = [`'''exec'`, `"${folder}${program}"`, ...flags, '"$0" "$@"'].join(' ');
    return `#!/bin/sh\n${command}\n' '''${text.slice(line.length)}`;
  }
  if (!/^activate(\.csh|\.fish)?$/.test(name) || !folder.includes(' ')) return text;
  return text.replaceAll(`=${folder}`, `='${folder}'`).replaceAll(` ${folder}`, ` '${folder}'`);
}

/** Yarn's `.pnp.cjs` finds the global cache by relative paths, which count the folders above the project. */
export function relocateYarnMap(moves: readonly Move[], [from, to]: Move, text: string): string {
  const move = (path: string, within: string): string => {
    const original = resolve(dirname(from), within, path);
    const moved = relative(join(dirname(to), within), movePath(moves, original));
    return `${moved.replaceAll(sep, '/')}/`;
  };
  // A package with peers has a virtual path, in which a number stands for that many `../`.
  const virtual = /(?<="packageLocation": "\.\/\.yarn\/__virtual__\/[^/"]+\/)(\d+)\/([^"]+)/g;
  return text
    .replace(/(?<="packageLocation": ")\.\.\/[^"]*/g, (path) => move(path, ''))
    .replace(virtual, (_, depth: string, rest: string) => {
      const moved = move(`${'../'.repeat(Number(depth))}${rest}`, '.yarn');
      const inner = moved.replace(/^(\.\.\/)+/, '');
      return `${(moved.length - inner.length) / '../'.length}/${inner}`;
    });
}
