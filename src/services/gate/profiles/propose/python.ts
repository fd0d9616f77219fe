import { join } from 'node:path';
import { openProject, type ProjectFolder, type ProposedCheck } from './project-folder';

const IS_WINDOWS = process.platform === 'win32';
const TEST_FILE = /^test.*\.py$|_test\.py$/;
const SETTINGS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|requirements.*\.txt)$/;
const MYPY_SECTION = /^\[(tool\.)?mypy\][^]*?(?=^\[|(?![^]))/m;
const SAMPLED_FILES = 20;

export async function proposeForPython(project: ProjectFolder): Promise<ProposedCheck[]> {
  const { names } = project;
  const settings = await readAll(project, SETTINGS);
  const hasPytestFile = names.includes('pytest.ini') || names.includes('conftest.py');
  const namesPytest = hasPytestFile || settings.some((text) => /\bpytest\b/.test(text));

  const folder = names.find((name) => /^tests?$/.test(name));
  const inFolder = folder ? await readAll(await openProject(join(project.path, folder)), TEST_FILE) : [];
  const tests = inFolder.length > 0 ? inFolder : await readAll(project, TEST_FILE);
  if (!namesPytest && tests.length === 0) return [];

  const python = [...(environmentPython(project) ?? [IS_WINDOWS ? 'python' : 'python3']), '-m'];
  if (!namesPytest && tests.every((text) => /\bunittest\b/.test(text) && !/\bpytest\b/.test(text))) {
    const start = folder && inFolder.length > 0 ? ['-s', folder] : [];
    const command = [...python, 'unittest', 'discover', ...start];
    return [{ id: 'unittest', title: 'Python tests', command }];
  }
  return [{ id: 'pytest', title: 'Python tests', command: [...python, 'pytest'] }];
}

export async function proposeForRuff(project: ProjectFolder): Promise<ProposedCheck[]> {
  const hasFile = project.names.some((name) => /^\.?ruff\.toml$/.test(name));
  if (!hasFile && !/^\s*\[tool\.ruff\b/m.test(await project.read('pyproject.toml'))) return [];
  // The project's settings may turn fixing on.
  return [
    { id: 'ruff', title: 'Ruff', command: [...toolCommand(project, 'ruff'), 'check', '--no-fix', '.'] },
  ];
}

export async function proposeForMypy(project: ProjectFolder): Promise<ProposedCheck[]> {
  const files = await readAll(project, /^(\.?mypy\.ini|pyproject\.toml|setup\.cfg)$/);
  const settings = files.map((text) => MYPY_SECTION.exec(text)?.[0]).find(Boolean);
  if (!settings) return [];
  const paths = /^\s*(files|packages|modules)\s*[=:]/m.test(settings) ? [] : ['.'];
  return [{ id: 'mypy', title: 'mypy', command: [...toolCommand(project, 'mypy'), ...paths] }];
}

function readAll(project: ProjectFolder, pattern: RegExp): Promise<string[]> {
  const names = project.names.filter((name) => pattern.test(name)).slice(0, SAMPLED_FILES);
  return Promise.all(names.map((name) => project.read(name)));
}

/** Without an environment of the project, the tool may be installed apart from any Python on PATH. */
function toolCommand(project: ProjectFolder, tool: string): string[] {
  const python = environmentPython(project);
  return python ? [...python, '-m', tool] : [tool];
}

function environmentPython({ names }: ProjectFolder): string[] | undefined {
  if (names.includes('uv.lock')) return ['uv', 'run', 'python'];
  if (names.includes('poetry.lock')) return ['poetry', 'run', 'python'];
  const environment = names.find((name) => /^\.?venv$/.test(name));
  return environment ? [`${environment}/${IS_WINDOWS ? 'Scripts' : 'bin'}/python`] : undefined;
}
