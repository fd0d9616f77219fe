// Infers from a failed check's output whether the sandbox blocked it, and which grant would help.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { dirname, isAbsolute } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isInside, pathWithin } from '../../platform/files/paths';
import type { SandboxGrants } from '../profiles/profile-types';
import { SUCCESS_LINE } from './error-excerpt';

const MAX_LINES = 20_000;
const MAX_LINE_CHARS = 1000;
/** Cargo, for one, names the path or the address a few lines before the cause. */
const LINES_BEFORE = 6;

const CANNOT_WRITE =
  process.platform === 'linux'
    ? /\bEROFS\b|read-only file system/i
    : /\b(EROFS|EPERM)\b|operation not permitted|access is denied/i;
/** Node's recursive `mkdir` reports a denied write as ENOENT. */
const CANNOT_MAKE_FOLDER = /ENOENT: .*, mkdir '/;
/** The home folder itself, or a folder in it with a process id or a random part in its name. No grant can name that. */
const NEEDS_OWN_HOME = /^~($|\/[^/]*(\d{3}|[-_.](?=[a-f]*\d)[a-f\d]{6}|XXXXXX)[^/]*$)/;
const QUOTED_PATH = /(['"`])((?:\/|[A-Z]:\\)[^'"`]+)\1/g;
const BARE_PATH = /(?<=^|\s)(?:\/|[A-Z]:\\)[^\s:'"`]+/g;
/** A shell starts its message with its own path, or the script's. */
const SHELL_PREFIX = /^\/\S+: (line )?\d+: |^\/(usr\/)?bin\/\w+: /;
/** Each tool's wording for a refusal by the proxy. A test about status 403 must not match. */
const PROXY_REFUSED =
  /blocked-by-allowlist|Domain not in allowlist|403 Forbidden - GET|FETCH_403|": Forbidden$|CONNECT tunnel failed|Tunnel connection failed|tunneling socket|403 from proxy/;
const HOST = /(?:https?:\/\/(?:[^\s/@]*@)?|host['"]?[=:] ?['"])([a-z\d][a-z\d.-]*\.[a-z]{2,})/gi;
const NO_ROUTE =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|failure in name resolution|Could not resolve host|[Nn]etwork is unreachable|Proxy response \(403\)/;
/** Python's `multiprocessing` needs a Unix socket, and a list of the network's interfaces another kind. */
const NO_SOCKETS =
  /(listen|connect) EPERM|docker\.sock|dial unix|uv_interface_addresses|netlinkrib|\[Errno 1\] Operation not permitted$/;
const REFUSED = /ECONNREFUSED|connection refused|(failed|unable|couldn't) (to )?connect/i;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:port[ =])?(\d{2,5})\b/g;

export interface SandboxFault {
  /** Such as "write to ~/.cache/tool". */
  readonly needs: string;
  /** The value for the check's `sandbox`. */
  readonly setting: Partial<SandboxGrants> | false;
}

export interface SandboxedCheck {
  readonly root: string;
  readonly home: string;
  readonly grants?: SandboxGrants;
  readonly withheld: readonly string[];
}

export async function findSandboxFault(
  output: string,
  { root, home, grants, withheld }: SandboxedCheck,
): Promise<SandboxFault | undefined> {
  const lines = output
    .split('\n', MAX_LINES)
    .map((line) => stripVTControlCharacters(line.slice(0, MAX_LINE_CHARS)))
    // GNU's tools quote a path so.
    .map((line) => line.replace(/‘([^’]*)’/g, "'$1'"))
    .filter((line) => !SUCCESS_LINE.test(line));
  const linesUpTo = (pattern: RegExp): string[][] =>
    lines.flatMap((line, at) =>
      pattern.test(line) ? [lines.slice(Math.max(0, at - LINES_BEFORE), at + 1)] : [],
    );

  const isOutside = (near: readonly string[]): boolean => {
    const folder = deniedFolder(near, root, home) ?? '';
    return folder.startsWith('~') || isAbsolute(folder);
  };
  const denials = [...linesUpTo(CANNOT_WRITE), ...linesUpTo(CANNOT_MAKE_FOLDER).filter(isOutside)];
  const named = distinct(denials.flatMap((near) => deniedFolder(near, root, home) ?? []));
  // A denial that names no absolute path is assumed to be inside the project.
  const denied = denials.length > 0 && named.length === 0 ? ['.'] : named;
  const write = denied.filter((folder) => grants?.home || !NEEDS_OWN_HOME.test(folder));
  const needsHome = write.length < denied.length;
  const refusedHosts = grants?.network ? [] : distinct(linesUpTo(PROXY_REFUSED).flatMap(hostsIn));
  const hosts = refusedHosts.filter((host) => !grants?.hosts.includes(host));
  const network =
    !grants?.network &&
    hosts.length === 0 &&
    (lines.some((line) => NO_ROUTE.test(line) || NO_SOCKETS.test(line)) ||
      (await usesLocalServer(linesUpTo(REFUSED))));
  const words = new Set(lines.flatMap((line) => line.match(/\w+/g) ?? []));
  const variables = withheld.filter((name) => words.has(name));

  const needs = [
    needsHome && 'write to the home folder',
    write.length > 0 && `write to ${write.join(', ')}`,
    hosts.length > 0 && `reach ${hosts.join(', ')}`,
    network && 'use the network, or a port or socket of this machine',
    variables.length > 0 && `read ${variables.join(', ')}`,
  ].filter((need) => need !== false);
  if (needs.length === 0) return undefined;
  const listed = (key: 'write' | 'hosts' | 'variables', added: readonly string[]): Partial<SandboxGrants> => {
    const all = distinct([...(grants?.[key] ?? []), ...added]);
    return all.length > 0 ? { [key]: all } : {};
  };
  const setting = {
    ...listed('write', write),
    ...listed('hosts', hosts),
    ...((network || grants?.network) && { network: true }),
    ...listed('variables', variables),
    ...((needsHome || grants?.home) && { home: 'temporary' as const }),
  };
  // Write access to the whole home folder amounts to the user's rights, so suggest no sandbox at all.
  const coversHome = write.some((folder) => folder === '~' || (isAbsolute(folder) && isInside(folder, home)));
  return { needs: needs.join(' and '), setting: coversHome ? false : setting };
}

/** The folder in which a write was denied, spelled as in a profile. */
function deniedFolder(near: readonly string[], root: string, home: string): string | undefined {
  const pathIn = (line: string): string | undefined =>
    [...line.matchAll(QUOTED_PATH)].at(-1)?.[2] ?? line.replace(SHELL_PREFIX, '').match(BARE_PATH)?.at(-1);
  const cause = near.at(-1) ?? '';

  if (!pathIn(cause) && /['"`][^'"`]+['"`]/.test(cause)) return undefined;
  const line = near.findLast((each) => !/^\s*(at|File) /.test(each) && pathIn(each));
  const path = line && pathIn(line);
  if (!path) return undefined;
  const folder = /mkdir|makedirs|create directory/i.test(near.join()) ? path : dirname(path);
  const [inProject, inHome] = [pathWithin(root, folder), pathWithin(home, folder)];
  if (inProject !== undefined) return inProject || '.';
  return inHome === undefined ? folder : `~/${inHome}`.replace(/\/$/, '');
}

/** Errors also link to their documentation, so only the host nearest to the refusal counts. */
function hostsIn(near: readonly string[]): string[] {
  const matches = near.flatMap((line) => [...line.matchAll(HOST)]);
  return matches.flatMap(([, host]) => host?.toLowerCase() ?? []).slice(-1);
}

/** The sandbox caused a refused connection only if something listens on that port outside it. */
async function usesLocalServer(refusals: readonly string[][]): Promise<boolean> {
  const matches = refusals.flat().flatMap((line) => [...line.matchAll(LOCAL_PORT)]);
  const ports = matches.map(([, port]) => Number(port));
  for (const port of distinct(ports).filter((each) => each < 65_536)) {
    const server = createServer().listen(port, '127.0.0.1');
    const code = await once(server, 'listening').then(
      () => undefined,
      (error: NodeJS.ErrnoException) => error.code,
    );
    server.close();
    if (code === 'EADDRINUSE') return true;
  }
  return false;
}

function distinct<T>(values: readonly T[]): T[] {
  return [...new Set(values)];
}
