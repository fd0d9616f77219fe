import { join, posix } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors';
import { walkFiles } from '../../../platform/files/walk-files';
import { InputError } from '../../../platform/input-error';
import { inSubfolder, openProject, type ProjectFolder, type ProposedCheck } from './project-folder';
import { hasNetworkHook, scriptsCoveringHooks, SKIP_HOOKS, type Scripts } from './script-hooks';
import { findPackages, pnpmPatterns } from './workspaces';

/** The report goes under `node_modules`, which projects already ignore. */
const BUN_REPORT = 'node_modules/.cache/wheelhouse/junit.xml';

const LOCK_FILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };
const PNPM_WORKSPACE = 'pnpm-workspace.yaml';

interface Step {
  readonly id: string;
  readonly title: string;
  readonly scripts: readonly string[];
}

const STEPS: readonly Step[] = [
  { id: 'typecheck', title: 'Types', scripts: ['typecheck', 'type-check', 'check-types'] },
  { id: 'lint', title: 'Lint', scripts: ['lint'] },
  { id: 'build', title: 'Build', scripts: ['build'] },
  { id: 'test', title: 'Tests', scripts: ['test', 'test:ci', 'test:unit'] },
];

/** The tests use nothing that these make, so it is enough that they run as checks of their own. */
const STATIC_STEPS = STEPS.filter(({ id }) => id === 'typecheck' || id === 'lint');

/** Matches a script that rewrites the sources, never ends, or is the placeholder from `npm init`. */
const UNUSABLE = /\s--(fix|write|watch|watchAll)(\s|$)|no test specified/;

const globs = z.array(z.string());
const manifest = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.string()).catch({}),
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
});

interface NodePackage extends z.infer<typeof manifest> {
  readonly folder: ProjectFolder;
}

/** The root's own script wins. For a step that it lacks, the scripts of the workspace's packages are used. */
export async function proposeForNode(project: ProjectFolder): Promise<ProposedCheck[]> {
  if (!project.names.includes('package.json')) return [];
  const root = await readPackage(project);
  const manager = detectManager(root);
  const declared = manager === 'pnpm' ? pnpmPatterns(await project.read(PNPM_WORKSPACE)) : root.workspaces;
  const folders = await findPackages(project, declared.length > 0 ? declared : ['packages/*']);
  const members = await Promise.all(folders.map(readPackage));
  const skipping = manager === 'npm' ? await packagesThatMaySkipHooks(project, [root, ...members]) : [];
  const checkOf = (step: Step, each: NodePackage): ProposedCheck[] =>
    packageCheck(step, each, manager, skipping.includes(each));

  return STEPS.flatMap((step): ProposedCheck[] => {
    const own = checkOf(step, root);
    if (own.length > 0) return own;
    const shared = declared.length > 0 ? sharedScript(step, members) : undefined;
    const separate = members
      .filter(({ scripts }) => !shared || !scripts[shared])
      .flatMap((member) => checkOf(step, member).map((check) => inSubfolder(project, member.folder, check)));
    if (!shared) return separate;
    const script = members.map(({ scripts }) => scripts[shared] ?? '').join('\n');
    return [{ ...stepCheck(step, inEveryPackage(root, manager, shared)), script }, ...separate];
  });
}

function stepCheck({ id, title }: Step, command: readonly string[]): ProposedCheck {
  // CI keeps runners out of their watch mode.
  return { id, title, command, ...(id === 'test' && { env: { CI: 'true' } }) };
}

function scriptFor(step: Step, scripts: Scripts): string | undefined {
  return step.scripts.find((each) => scripts[each] && !UNUSABLE.test(scripts[each]));
}

/** Those with a hook that needs the network, unless another package in the project has a hook to lose. */
async function packagesThatMaySkipHooks(
  project: ProjectFolder,
  packages: readonly NodePackage[],
): Promise<NodePackage[]> {
  const wanting = packages.filter(({ scripts }) =>
    Object.keys(scripts).some((name) => hasNetworkHook(name, scripts)),
  );
  if (wanting.length === 0) return [];
  const files = await walkFiles(project.path, (path) => posix.basename(path) !== 'node_modules');
  const withHooks: string[] = [];
  for (const file of files.filter((path) => posix.basename(path) === 'package.json')) {
    const folder = await openProject(join(project.path, posix.dirname(file)));
    // npm cannot run the scripts of a broken manifest either.
    const other = await readPackage(folder).catch(() => undefined);
    if (other && !scriptsCoveringHooks(other.scripts, [])) withHooks.push(folder.path);
  }
  return wanting.filter(({ folder }) => withHooks.every((path) => path === folder.path));
}

function packageCheck(
  step: Step,
  { scripts }: NodePackage,
  manager: string,
  maySkipHooks: boolean,
): ProposedCheck[] {
  const name = scriptFor(step, scripts);
  if (!name) return [];
  const script = scripts[name] ?? '';
  const checked = STATIC_STEPS.flatMap((each) => scriptFor(each, scripts) ?? []);
  const hooksRunBy =
    maySkipHooks && hasNetworkHook(name, scripts) ? scriptsCoveringHooks(scripts, checked) : undefined;
  const options = hooksRunBy ? [SKIP_HOOKS] : [];
  const check = { ...stepCheck(step, [manager, 'run', name, ...options]), script, hooksRunBy };
  if (step.id !== 'test') return [{ ...check, problem_matcher: matcherFor(script) }];
  // Added arguments reach only the script's last command.
  if (!/\bbun\s+test\b[^&;|]*$/.test(script)) return [check];
  const flags = [
    ...(manager === 'npm' ? ['--'] : []),
    '--reporter=junit',
    `--reporter-outfile=${BUN_REPORT}`,
  ];
  return [{ ...check, command: [...check.command, ...flags], report: { format: 'junit', path: BUN_REPORT } }];
}

/** A script that some packages have, and that is usable in all of those. */
function sharedScript(step: Step, members: readonly NodePackage[]): string | undefined {
  return step.scripts.find((name) => {
    const texts = members.flatMap(({ scripts }) => scripts[name] || []);
    return texts.length > 0 && !texts.some((text) => UNUSABLE.test(text));
  });
}

/** Names no package, so that one that is added later is checked too. */
function inEveryPackage({ folder, packageManager }: NodePackage, manager: string, script: string): string[] {
  if (manager === 'pnpm') return ['pnpm', '--recursive', '--no-bail', '--if-present', 'run', script];
  if (manager === 'bun') return ['bun', 'run', '--filter', '*', script];
  const isModernYarn = /^yarn@(?!1\.)/.test(packageManager) || folder.names.includes('.yarnrc.yml');
  if (manager === 'yarn' && isModernYarn)
    return ['yarn', 'workspaces', 'foreach', '--all', '--topological-dev', 'run', script];
  // Also for Yarn 1, whose own command fails at a package without the script.
  return ['npm', 'run', script, '--workspaces', '--if-present'];
}

async function readPackage(folder: ProjectFolder): Promise<NodePackage> {
  try {
    return { ...manifest.parse(JSON.parse(await folder.read('package.json'))), folder };
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'It is not an object.' : messageOf(error);
    throw new InputError(`${join(folder.path, 'package.json')} cannot be read: ${cause}`);
  }
}

function detectManager({ folder: { names }, packageManager }: NodePackage): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1];
  const locked = Object.entries(LOCK_FILES).find(([, lock]) => names.some((name) => name.startsWith(lock)));
  return declared ?? locked?.[0] ?? (names.includes(PNPM_WORKSPACE) ? 'pnpm' : 'npm');
}

function matcherFor(script: string): string | undefined {
  if (/\btsc\b/.test(script)) return '$tsc';
  return /\beslint\b/.test(script) ? '$eslint-stylish' : undefined;
}
