// Archives in the layout of a Codex release: the real one, and tiny ones whose program is a shell script.
import { createWriteStream, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import { create, Header, type HeaderData } from 'tar';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { CACHE, findOnPath } from '../../scripts/tooling/paths';
import { targetTriple } from '../../src/services/codex/setup/release-platform';
import { tempDir } from './temp';

export interface Entry extends HeaderData {
  readonly content?: string | Buffer;
}

export interface TinyOptions {
  readonly manifest?: object;
  /** The lines of `bin/codex`, or `false` for none. By default it reports the version, and otherwise is the real Codex. */
  readonly program?: string | false;
  readonly extra?: readonly Entry[];
}

/** The pinned npm platform package, packed once for each version. Uncompressed, to save time. */
export async function realPackage(): Promise<string> {
  const { path, version } = pinnedCodex();
  const archive = join(CACHE, `codex-package-${version}-${targetTriple()}.tar.gz`);
  if (existsSync(archive)) return archive;
  const cwd = dirname(dirname(path));
  const draft = `${archive}.${process.pid}`;
  mkdirSync(CACHE, { recursive: true });
  const packed = create({ cwd, portable: true }, readdirSync(cwd));
  await pipeline(packed, createGzip({ level: 0, chunkSize: 1 << 20 }), createWriteStream(draft));
  renameSync(draft, archive);
  return archive;
}

export function tinyPackage(version: string, { manifest, program, extra = [] }: TinyOptions = {}): string {
  const lines =
    program ?? `[ "$1" = --version ] && echo codex-cli ${version} && exit\nexec "${pinnedCodex().path}" "$@"`;
  const description = {
    layoutVersion: 1,
    version,
    target: targetTriple(),
    entrypoint: 'bin/codex',
    ...manifest,
  };
  return archiveOf([
    { path: './codex-package.json', content: JSON.stringify(description) },
    ...(lines === false ? [] : [{ path: './bin/codex', mode: 0o755, content: `#!/bin/sh\n${lines}\n` }]),
    ...extra,
  ]);
}

/** Written header by header, because tar's own packer would not make a bad archive. */
export function archiveOf(entries: readonly Entry[]): string {
  const blocks = entries.flatMap(({ content = '', ...fields }) => {
    const body = Buffer.from(content);
    const header = new Header({
      type: 'File',
      mode: 0o644,
      size: body.length,
      mtime: new Date(0),
      ...fields,
    });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return fileWith(gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)])));
}

/** Writes a temporary file whose name gives no hint of its content. */
export function fileWith(content: string | Buffer): string {
  const file = join(tempDir('我的 downloads'), 'download (1)');
  writeFileSync(file, content);
  return file;
}

export function pathWithoutCodex(): string {
  const withCodex = findOnPath('codex').map((program) => dirname(program));
  const folders = process.env.PATH!.split(delimiter);
  return folders.filter((folder) => !withCodex.includes(join(folder, '.'))).join(delimiter);
}
