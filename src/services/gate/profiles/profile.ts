import { parse, posix, win32 } from 'node:path';
import { findNodeAtLocation } from 'jsonc-parser';
import * as z from 'zod';
import { objectKeyNodes, readJsonFile, type JsonFile } from '../../platform/files/json-file';
import { FileError } from '../../platform/input-error';
import { withoutRtk } from './codex-control';
import { findDependencyFault } from './dependencies';
import { normalizeOptions } from './option-names';
import { REPORT_FORMATS, type Check, type Profile, type SandboxGrants } from './profile-types';
import { entryList, expected, flag, id, line, listOf, nonEmptyLine, text } from './schema-fields';

const DEFAULT_TIMEOUT_SEC = 1800;
const MAX_TIMEOUT_SEC = 86_400;
const SECONDS = `must be a number of seconds, above 0 and at most ${MAX_TIMEOUT_SEC}`;
const HOST_NAME = /^(\*{1,2}\.)?[\p{L}\d][\p{L}\d.-]*$/u;
const FORMAT_NAMES = REPORT_FORMATS.map((format) => `"${format}"`).join(' or ');

const path = line.transform(withSlashes);

const glob = nonEmptyLine
  .transform((raw) => raw.replaceAll('\\', '/').replace(/^(\.\/)+(?=.)/, ''))
  .refine(
    (pattern) => !win32.isAbsolute(pattern) && !pattern.split('/').includes('..'),
    'must be relative to the project, and stay inside it',
  );

const command = z
  .array(text, expected('a list of the program and its arguments, such as ["npm", "test"]'))
  .transform(withoutRtk)
  .refine(([program]) => program?.trim(), 'must name a program')
  .transform(([program = '', ...rest]) => [program.includes('\\') ? slashesOnly(program) : program, ...rest]);

const report = z.object(
  {
    format: z
      .string(expected(FORMAT_NAMES))
      .trim()
      .toLowerCase()
      .pipe(z.enum(REPORT_FORMATS, `must be ${FORMAT_NAMES}`)),
    path: nonEmptyLine.transform(withSlashes),
  },
  'must be an object with "format" and "path"',
);

const writableFolder = nonEmptyLine
  .refine((folder) => !/^(\$|%\w+%)/.test(folder), 'cannot use a variable; write ~ for your home folder')
  .transform(withSlashes);

const host = line
  .toLowerCase()
  .regex(HOST_NAME, 'must be a host’s name, such as "example.com" or "*.example.com"');

const grants = z.object(
  {
    write: listOf(writableFolder),
    hosts: listOf(host),
    network: flag.transform((isGranted) => isGranted ?? false),
    variables: listOf(line.regex(/^[^=\s]+$/, 'must be the name of a variable, without its value')),
    home: z.literal('temporary', 'must be "temporary"').optional(),
  },
  'must be true or false, without quotes, or an object such as {"hosts": ["example.com"]}',
);

/** Keep in step with schemas/profile.json, which the editor validates against. */
const check = z.object(
  {
    id,
    title: text.trim().nullish(),
    required: flag,
    workdir: path.nullish(),
    command,
    timeout_sec: z.number(SECONDS).positive(SECONDS).max(MAX_TIMEOUT_SEC, SECONDS).nullish(),
    env: z
      .record(z.string().regex(/^[^=\0]+$/), text, {
        error: ({ code }) =>
          code === 'invalid_key' ? 'is not the name of a variable' : 'must be an object, such as {"CI": "1"}',
      })
      .nullish(),
    depends_on: listOf(id),
    parallel_group: line.nullish(),
    problem_matcher: listOf(line.regex(/^\$./, 'must be the name of a problem matcher, such as "$tsc"')),
    // A union would hide which part of an object is wrong.
    sandbox: z.preprocess(
      (value) => (typeof value === 'boolean' ? { always: value } : value),
      grants.extend({ always: flag }).nullish(),
    ),
    report: report.nullish(),
  },
  'must be an object with "id" and "command"',
);

const profile = z.object(
  {
    profile_id: line.nullish(),
    name: line.nullish(),
    checks: entryList(check, 'check'),
    protected: listOf(glob),
    require_proof: flag,
  },
  'must be an object with "checks"',
);

export const PROFILE_OPTIONS = Object.keys(profile.shape);
export const CHECK_OPTIONS = Object.keys(check.shape);

/** Throws a `FileError`. */
export async function loadProfile(file: string): Promise<Profile> {
  return parseProfile(await readJsonFile(file));
}

export function parseProfile(json: JsonFile): Profile {
  normalizeKeys(json);
  const raw = json.read(profile);
  const checks = raw.checks.map(toCheck);
  const fault = findDependencyFault(checks, 'check');
  if (fault) throw new FileError(json.file, json.lineOfPath(['checks', ...fault.path]), fault.cause);
  if (!checks.some(({ required }) => required))
    throw json.errorAtPath(['checks'], 'has no required check, so the gate would prove nothing');
  const profileId = raw.profile_id || parse(json.file).name;
  const name = raw.name || profileId;
  return {
    id: profileId,
    name,
    checks,
    protected: raw.protected,
    ...(raw.require_proof && { requireProof: true }),
  };
}

/** Compares a loaded profile with a frozen one, which lacks `unsandboxed` if data format 1 stored it. */
export function isSameProfile(frozen: Profile | undefined, present: Profile): boolean {
  const hasUnsandboxed = frozen?.checks[0]?.unsandboxed !== undefined;
  const comparable = (key: string, value: unknown): unknown =>
    key === 'unsandboxed' && !hasUnsandboxed ? undefined : value;
  return JSON.stringify(frozen) === JSON.stringify(present, comparable);
}

function normalizeKeys(json: JsonFile): void {
  const { tree } = json;
  const ofChecks = CHECK_OPTIONS.filter((name) => name !== 'title');
  normalizeOptions(json, tree, PROFILE_OPTIONS, { options: ofChecks, belongs: 'in a check' });
  for (const entry of (tree && findNodeAtLocation(tree, ['checks'])?.children) ?? []) {
    normalizeOptions(json, entry, CHECK_OPTIONS, {
      options: ['protected', 'require_proof'],
      belongs: 'beside "checks"',
    });
    normalizeOptions(json, findNodeAtLocation(entry, ['report']), Object.keys(report.shape));
    const [granted, names] = [findNodeAtLocation(entry, ['sandbox']), Object.keys(grants.shape)];
    normalizeOptions(json, granted, names);
    for (const { value, offset } of objectKeyNodes(granted)) {
      const key = String(value);
      if (/^[a-z]/i.test(key) && !names.includes(key))
        throw json.errorAt(offset, `"${key}" cannot be granted. There are ${names.join(', ')}.`);
    }
  }
}

function toCheck(raw: z.infer<typeof check>): Check {
  const { always, ...granted } = raw.sandbox ?? {};
  return {
    id: raw.id,
    title: raw.title || raw.id,
    required: raw.required ?? true,
    workdir: raw.workdir ?? '.',
    command: raw.command,
    timeoutSec: raw.timeout_sec ?? DEFAULT_TIMEOUT_SEC,
    env: Object.fromEntries(Object.entries(raw.env ?? {}).sort(([a], [b]) => (a < b ? -1 : 1))),
    dependsOn: raw.depends_on,
    ...(raw.parallel_group && { parallelGroup: raw.parallel_group }),
    problemMatchers: raw.problem_matcher,
    sandbox: always === true,
    unsandboxed: always === false,
    ...(raw.sandbox && always === undefined && { grants: granted as SandboxGrants }),
    ...(raw.report && { report: raw.report }),
  };
}

function slashesOnly(raw: string): string {
  return win32.isAbsolute(raw) ? raw : raw.replaceAll('\\', '/');
}

function withSlashes(raw: string): string {
  return win32.isAbsolute(raw) ? raw : posix.normalize(slashesOnly(raw)).replace(/\/$/, '');
}
