import { basename, join } from 'node:path';
import { proposeForCargo, proposeForGo, proposeForMake } from './native';
import { proposeForNode } from './node';
import { openProject, type ProjectFolder, type ProposedCheck } from './project-folder';
import { proposeForPython } from './python';

const PROPOSERS = [proposeForNode, proposeForCargo, proposeForGo, proposeForPython, proposeForMake];
const IGNORED_DIR = /^[._]|^(node_modules|vendor|third_party|target|build|dist|venv|docs?|examples?|tests?)$/;
const MAX_SUBPROJECTS = 50;

const HEADING = `// The checks that must pass before a gated run can finish. Each command runs without a shell.
// In a run, checks work in Codex's sandbox. "sandbox" in a check grants it more.`;

const STARTER: ProposedCheck = {
  id: 'replace-me',
  title: 'Fails on purpose, until you give it a real command',
  command: ['replace-this-with-your-test-command'],
};

export interface ProfileProposal {
  readonly text: string;
  /** No checks were detected, so the profile has one placeholder check that fails on purpose. */
  readonly isStarter: boolean;
}

/** Writes nothing. Each kind of project that is not found in the folder itself is looked for one level down. */
export async function proposeProfile(folder: string): Promise<ProfileProposal> {
  const root = await openProject(folder);
  const names = root.names.filter((name) => !IGNORED_DIR.test(name));
  const opened = await Promise.all(names.map((name) => openProject(join(folder, name))));
  const children = opened.filter((child) => child.names.length > 0).slice(0, MAX_SUBPROJECTS);

  const checks: ProposedCheck[] = [];
  for (const propose of PROPOSERS) {
    const own = await propose(root);
    checks.push(...own);
    if (own.length > 0) continue;
    for (const child of children) checks.push(...(await propose(child)).map((check) => within(child, check)));
  }
  const isStarter = checks.length === 0;
  return { text: profileText(basename(folder), isStarter ? [STARTER] : checks), isStarter };
}

function within(child: ProjectFolder, { id, title, ...rest }: ProposedCheck): ProposedCheck {
  const workdir = basename(child.path);
  return { id: `${workdir}-${id}`, title: `${title} in ${workdir}`, workdir, ...rest };
}

function profileText(name: string, checks: readonly ProposedCheck[]): string {
  const entries = checks.map(({ id, title, ...rest }) => ({ id, title, required: true, ...rest }));
  const json = JSON.stringify({ name, checks: entries, protected: [] }, undefined, 2);
  const commandsOnOneLine = json.replace(
    /^( +"command": \[)\n([^]*?)\n +\]/gm,
    (_, opening: string, words: string) => `${opening}${words.trim().replace(/\n +/g, ' ')}]`,
  );
  return `${HEADING}\n${commandsOnOneLine}\n`;
}
