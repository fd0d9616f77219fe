// A manifest lists dependencies and also configures test runners. Only the runner configuration is protected.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { decodeUtf8 } from '../../platform/files/text';

const PACKAGE_KEYS =
  'ava babel c8 config eslintConfig eslintIgnore jest jest-junit mocha nyc prettier stylelint tap wireit workspaces';
const PYTHON_TOOLS =
  'black coverage flake8 hatch.envs isort mypy pdm.scripts poe pylint pyright pytest ruff tox';
const CARGO_KEYS =
  'test lints profile.test lib.test lib.doctest lib.harness package.autotests workspace.lints workspace.default-members workspace.exclude';

const PYPROJECT_KEYS = [
  ...PYTHON_TOOLS.split(' ').map((tool) => `tool.${tool}`),
  'project.entry-points.pytest11',
];
const SETUP_SECTION =
  /^\[(tool:pytest|aliases|coverage:|flake8|isort|mypy|nosetests|pycodestyle|tox:|testenv)/;

type Part = readonly [name: string, value: unknown];
type Reader = (text: string, scripts: readonly string[]) => Part[];

const READERS = new Map<string, Reader>([
  ['package.json', packageParts],
  ['pyproject.toml', (text) => pick(parseToml(text), PYPROJECT_KEYS)],
  ['cargo.toml', cargoParts],
  ['setup.cfg', setupParts],
]);

export function isManifest(path: string): boolean {
  return READERS.has(posix.basename(path).toLowerCase());
}

/** Extracts the values that decide how checks run, with the `scripts` they call. An unparsable file counts whole. */
export function runnerParts(path: string, bytes: Buffer, scripts: readonly string[]): Part[] {
  try {
    return READERS.get(posix.basename(path).toLowerCase())?.(normalize(decodeUtf8(bytes)), scripts) ?? [];
  } catch {
    return [['', bytes.toString()]];
  }
}

/** The manifest `text` with the runner configuration of `other`, and the keys in `also`. Throws if it cannot be parsed. */
export function withRunnerParts(
  path: string,
  text: string,
  other: string,
  scripts: readonly string[],
  also: readonly string[] = [],
): string {
  const name = posix.basename(path).toLowerCase();
  if (name === 'setup.cfg') {
    const kept = text.split(/^(?=\[)/m).filter((section) => !SETUP_SECTION.test(section));
    return [...kept, ...setupParts(other).map(([, section]) => section)].join('\n');
  }
  if (name === 'package.json') {
    const wanted: unknown = JSON.parse(other || '{}');
    const paths = [
      ...PACKAGE_KEYS.split(' ').map((key) => [key]),
      ...scripts.map((script) => ['scripts', script]),
    ];
    const differs = (keys: string[]): boolean =>
      !isDeepStrictEqual(valueAt(JSON.parse(text), keys), valueAt(wanted, keys));
    // Edit in place, since a check may look at the file's layout.
    const options = { formattingOptions: { insertSpaces: !text.includes('\n\t'), tabSize: 2 } };
    return paths
      .filter(differs)
      .reduce((now, keys) => applyEdits(now, modify(now, keys, valueAt(wanted, keys), options)), text);
  }
  const [manifest, wanted] = [parseToml(text), parseToml(other)];
  for (const key of [...(name === 'cargo.toml' ? CARGO_KEYS.split(' ') : PYPROJECT_KEYS), ...also])
    setValueAt(manifest, key.split('.'), valueAt(wanted, key.split('.')));
  for (const binary of Array.isArray(manifest.bin) ? manifest.bin : []) {
    const namesake = [wanted.bin]
      .flat()
      .find((each) => valueAt(each, ['name']) === valueAt(binary, ['name']));
    if (namesake) for (const key of ['test', 'harness']) setValueAt(binary, [key], valueAt(namesake, [key]));
  }
  return stringifyToml(manifest);
}

export function packageScriptsIn(text: string): Map<string, string> {
  try {
    const scripts = Object.entries(valueAt(JSON.parse(normalize(text)), ['scripts']) ?? {});
    return new Map(scripts.filter((script): script is [string, string] => typeof script[1] === 'string'));
  } catch {
    return new Map();
  }
}

function packageParts(text: string, scripts: readonly string[]): Part[] {
  const manifest: unknown = JSON.parse(text);
  const reached = scripts.map((name): Part => [`scripts.${name}`, valueAt(manifest, ['scripts', name])]);
  return [...pick(manifest, PACKAGE_KEYS.split(' ')), ...reached.filter(([, value]) => value !== undefined)];
}

function cargoParts(text: string): Part[] {
  const manifest = parseToml(text);
  const binaries = Array.isArray(manifest.bin) ? manifest.bin : [];
  const ofBinaries = binaries.flatMap((binary) => pick(binary, ['test', 'harness']));
  return [...pick(manifest, CARGO_KEYS.split(' ')), ...ofBinaries];
}

function setupParts(text: string): Part[] {
  const sections = text.split(/^(?=\[)/m).filter((section) => SETUP_SECTION.test(section));
  return sections.map((section) => ['', section.trim()]);
}

function pick(data: unknown, keys: readonly string[]): Part[] {
  const parts = keys.map((key): Part => [key, valueAt(data, key.split('.'))]);
  return parts.filter(([, value]) => value !== undefined);
}

function setValueAt(data: unknown, [key = '', ...rest]: readonly string[], value: unknown): void {
  const table = data as Record<string, unknown>;
  if (rest.length > 0 && (value !== undefined || table[key])) setValueAt((table[key] ??= {}), rest, value);
  else if (value === undefined) Reflect.deleteProperty(table, key);
  else table[key] = value;
}

export function valueAt(data: unknown, keys: readonly string[]): unknown {
  const child = (value: unknown, key: string): unknown =>
    value && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
  return keys.reduce(child, data);
}

function normalize(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
