import { MAKEFILES, recipesFor } from '../makefile';
import type { ProjectFolder, ProposedCheck } from './project-folder';

const MAKE_TARGETS = ['lint', 'check', 'test'];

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
  const makefile = await project.read(name);
  const { targets } = recipesFor(makefile, []);
  const checking = MAKE_TARGETS.filter((target) => targets.includes(target));
  const building = ['build', 'all'].filter((target) => targets.includes(target)).slice(0, 1);
  return (checking.length > 0 ? checking : building).map((target) => ({
    id: `make-${target}`,
    title: `make ${target}`,
    command: ['make', target],
    script: recipesFor(makefile, [target]).lines.join('\n'),
  }));
}
