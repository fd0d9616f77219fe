import { join } from 'node:path';
import { openProject, type ProjectFolder, type ProposedCheck } from './project-folder';

const REPORT = '.pytest_cache/junit.xml';
const TEST_FILE = /^test.*\.py$|_test\.py$/;
const SETTINGS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|requirements.*\.txt)$/;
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

  const python = [...pythonCommand(project), '-m'];
  if (!namesPytest && tests.every((text) => /\bunittest\b/.test(text) && !/\bpytest\b/.test(text))) {
    const start = folder && inFolder.length > 0 ? ['-s', folder] : [];
    const command = [...python, 'unittest', 'discover', ...start];
    return [{ id: 'unittest', title: 'Python tests', command }];
  }
  const command = [...python, 'pytest', `--junitxml=${REPORT}`];
  return [{ id: 'pytest', title: 'Python tests', command, report: { format: 'junit', path: REPORT } }];
}

function readAll(project: ProjectFolder, pattern: RegExp): Promise<string[]> {
  const names = project.names.filter((name) => pattern.test(name)).slice(0, SAMPLED_FILES);
  return Promise.all(names.map((name) => project.read(name)));
}

function pythonCommand({ names }: ProjectFolder): string[] {
  if (names.includes('uv.lock')) return ['uv', 'run', 'python'];
  if (names.includes('poetry.lock')) return ['poetry', 'run', 'python'];
  const isWindows = process.platform === 'win32';
  const environment = names.find((name) => /^\.?venv$/.test(name));
  if (environment) return [`${environment}/${isWindows ? 'Scripts' : 'bin'}/python`];
  return [isWindows ? 'python' : 'python3'];
}
