import type { ProjectFolder, ProposedCheck } from './project-folder';

/** These are in the order in which `make` looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAKE_TARGETS = ['lint', 'check', 'test'];
const RULE = /^([^\s#:=][^#:=\n]*):(?!:?=)([^;\n]*)(.*(?:\n+\t.*)*)/gm;

interface MakeRule {
  readonly targets: readonly string[];
  readonly prerequisites: readonly string[];
  readonly recipe: string;
}

export function proposeForCargo({ names }: ProjectFolder): ProposedCheck[] {
  if (!names.includes('Cargo.toml')) return [];
  return [
    { id: 'cargo-test', title: 'Rust tests', command: ['cargo', 'test', '--workspace', '--no-fail-fast'] },
  ];
}

export function proposeForGo({ names }: ProjectFolder): ProposedCheck[] {
  if (!names.includes('go.mod')) return [];
  return [
    { id: 'go-vet', title: 'Go vet', command: ['go', 'vet', './...'] },
    { id: 'go-test', title: 'Go tests', command: ['go', 'test', './...'] },
  ];
}

/** Never proposes a bare `make`, since the default target might deploy or print help. */
export async function proposeForMake(project: ProjectFolder): Promise<ProposedCheck[]> {
  const name = MAKEFILES.find((file) => project.names.includes(file));
  if (!name) return [];
  const rules = readRules(await project.read(name));
  const targets = rules.flatMap((rule) => rule.targets);
  const checking = MAKE_TARGETS.filter((target) => targets.includes(target));
  const building = ['build', 'all'].filter((target) => targets.includes(target)).slice(0, 1);
  return (checking.length > 0 ? checking : building).map((target) => ({
    id: `make-${target}`,
    title: `make ${target}`,
    command: ['make', target],
    script: recipesFor(target, rules),
  }));
}

function readRules(makefile: string): MakeRule[] {
  const text = makefile.replaceAll('\r', '').replaceAll('\\\n', ' ');
  return [...text.matchAll(RULE)].map(([, left = '', right = '', recipe = '']) => ({
    targets: left.split(/\s+/),
    prerequisites: right.split(/\s+/).filter(Boolean),
    recipe,
  }));
}

/** The recipes of the target and of all that it depends on. */
function recipesFor(target: string, rules: readonly MakeRule[]): string {
  const rulesOf = (name: string): MakeRule[] => rules.filter(({ targets }) => targets.includes(name));
  const needed = new Set(rulesOf(target));
  for (const { prerequisites } of needed) for (const rule of prerequisites.flatMap(rulesOf)) needed.add(rule);
  return [...needed].map(({ recipe }) => recipe).join('\n');
}
