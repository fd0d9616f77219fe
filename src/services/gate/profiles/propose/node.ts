import { join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors';
import { InputError } from '../../../platform/input-error';
import type { ProjectFolder, ProposedCheck } from './project-folder';

/** The report goes under `node_modules`, which projects already ignore. */
const REPORT = 'node_modules/.cache/wheelhouse/junit.xml';

const LOCK_FILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };

const STEPS = [
  { id: 'typecheck', title: 'Types', scripts: ['typecheck', 'type-check', 'check-types'] },
  { id: 'lint', title: 'Lint', scripts: ['lint'] },
  { id: 'build', title: 'Build', scripts: ['build'] },
  { id: 'test', title: 'Tests', scripts: ['test', 'test:ci', 'test:unit'] },
];

/** Matches a script that rewrites the sources, never ends, or is the placeholder from `npm init`. */
const UNUSABLE = /\s--(fix|write|watch|watchAll)(\s|$)|no test specified/;

const texts = z.record(z.string(), z.string()).catch({});
const manifest = z.object({ packageManager: z.string().catch(''), scripts: texts, devDependencies: texts });
type Manifest = z.infer<typeof manifest>;

interface ReporterOptions {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export async function proposeForNode(project: ProjectFolder): Promise<ProposedCheck[]> {
  if (!project.names.includes('package.json')) return [];
  const written = await readManifest(project);
  const manager = detectManager(project, written);
  return STEPS.flatMap(({ id, title, scripts }): ProposedCheck[] => {
    const name = scripts.find((script) => written.scripts[script] && !UNUSABLE.test(written.scripts[script]));
    if (!name) return [];
    const script = written.scripts[name] ?? '';
    const command = [manager, 'run', name];
    if (id !== 'test') return [{ id, title, command, problem_matcher: matcherFor(script) }];

    const reporting = reporterOptions(script, written);
    if (reporting?.args) command.push(...(manager === 'npm' ? ['--'] : []), ...reporting.args);
    // CI keeps runners out of their watch mode.
    const env = { CI: 'true', ...reporting?.env };
    return [{ id, title, command, env, report: reporting && { format: 'junit', path: REPORT } }];
  });
}

async function readManifest(project: ProjectFolder): Promise<Manifest> {
  try {
    return manifest.parse(JSON.parse(await project.read('package.json')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'It is not an object.' : messageOf(error);
    throw new InputError(`${join(project.path, 'package.json')} cannot be read: ${cause}`);
  }
}

function detectManager({ names }: ProjectFolder, { packageManager }: Manifest): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1];
  const locked = Object.entries(LOCK_FILES).find(([, lock]) => names.some((name) => name.startsWith(lock)));
  return declared ?? locked?.[0] ?? 'npm';
}

function matcherFor(script: string): string | undefined {
  if (/\btsc\b/.test(script)) return '$tsc';
  return /\beslint\b/.test(script) ? '$eslint-stylish' : undefined;
}

function reporterOptions(script: string, { devDependencies }: Manifest): ReporterOptions | undefined {
  // Added arguments reach only the script's last command.
  const last = script.split(/&&|[;|]/).at(-1) ?? '';
  const runs = (runner: string): boolean => last.split(/\s+/).includes(runner);
  if (runs('--test') && !/--test-reporter|NODE_OPTIONS/.test(script)) {
    // Use NODE_OPTIONS, because Node takes no options after the names of the test files.
    const to = (reporter: string, path: string): string =>
      `--test-reporter=${reporter} --test-reporter-destination=${path}`;
    return { env: { NODE_OPTIONS: `${to('spec', 'stdout')} ${to('junit', REPORT)}` } };
  }
  if (runs('vitest'))
    return { args: ['--reporter=default', '--reporter=junit', `--outputFile.junit=${REPORT}`] };
  if (runs('mocha')) return { args: ['--reporter=xunit', `--reporter-option=output=${REPORT}`] };
  if (runs('bun') && runs('test')) return { args: ['--reporter=junit', `--reporter-outfile=${REPORT}`] };
  if (runs('jest') && devDependencies['jest-junit'])
    return {
      args: ['--reporters=default', '--reporters=jest-junit'],
      env: { JEST_JUNIT_OUTPUT_FILE: REPORT },
    };
  return undefined;
}
