// Classifies files by their paths alone.

function anyOf(...patterns: readonly string[]): RegExp {
  return new RegExp(`(^|/)(${patterns.join('|')})$`, 'is');
}

const CODE = String.raw`\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|cs|php|swift|dart|exs?|lua|c|cc|cpp|sh|bash|bats|ps1|pl|t)`;

/** Python loads these files automatically, wherever it finds them. */
const PYTHON_HOOKS = [String.raw`conftest\.py`, String.raw`(site|user)customize(\.pyc?|/__init__\.py)`];

const CONFIGURATION = anyOf(
  ...PYTHON_HOOKS,
  String.raw`\.(mocha|nyc|c8|tap|babel|swc|eslint|stylelint|prettier|npm|yarn|coverage|pylint)rc(\.[^/]+)?`,
  String.raw`\.(eslint|prettier|stylelint)ignore`,
  String.raw`(jest|vitest|vite|ava|playwright|cypress|karma|wdio|babel|eslint|prettier|stylelint|nyc|c8|web-test-runner)([.-][^/]+)?\.(conf|config|workspace|projects|setup)(\.[^/.]+)?\.([cm]?[jt]sx?|json)`,
  String.raw`(setupTests|test-setup|global-?setup)\.[cm]?[jt]sx?`,
  String.raw`(tsconfig(\.[^/]+)?|jasmine|node\.config|biome|deno|turbo|nx|lerna|pyrightconfig)\.jsonc?`,
  String.raw`mocha\.opts|bunfig\.toml|pnpm-workspace\.yaml|\.pnpmfile\.cjs|__mocks__/.+`,
  String.raw`\.?(pytest|tox|mypy)\.(ini|toml)|\.?ruff\.toml|\.flake8|pylintrc|noxfile\.py`,
  String.raw`\.cargo/config(\.toml)?|nextest\.toml|rust-toolchain(\.toml)?|\.?(clippy|rustfmt)\.toml`,
  String.raw`go\.work|\.golangci\.[^/]+`,
  String.raw`\.rspec(-local)?|\.rubocop\.yml|phpunit(\.dist)?\.xml(\.dist)?|[^/]*\.runsettings`,
  String.raw`junit-platform\.properties|\.mvn/(maven|jvm)\.config`,
);

const PYTHON_HOOK = anyOf(...PYTHON_HOOKS);
const CODE_FILE = new RegExp(`${CODE}$`, 'i');
const SNAPSHOT = /\.(snap|snapshot|ambr|golden)$|\.(approved|verified)\.[^/.]+$/i;
const TEST_NAME = anyOf(`(tests?|test[_-][^/]*|[^/]*[._-](tests?|spec|cy))${CODE}`, String.raw`[^/]*\.bats`);
/** Here the letter case is the convention: `Contest.java` is no test. */
const TEST_CLASS = /(Tests?|Spec)\.(java|kt|scala|cs|php|swift)$/;
const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|testdata|fixtures|__(tests|snapshots|fixtures)__|[^/]+\.tests|[^/]+-snapshots)\//i;

const JUNK_FILE = anyOf(
  String.raw`\.DS_Store|Thumbs\.db|\.coverage(\.[^/]+)?`,
  String.raw`[^/]*(\.(pyc|o|obj|class|tsbuildinfo|sw[op]|snap\.new)|~)`,
);
const UNSEARCHED = anyOf(
  String.raw`\.git|\.hg|\.svn|node_modules|\.tox|\.nox|\.(pytest|mypy|ruff)_cache`,
  // The folder itself is searched, because Python reads `sitecustomize.py` there.
  String.raw`lib(64)?/([^/]+/)?site-packages/(?!(site|user)customize$)[^/]+`,
);
const OUTPUT_FOLDER = anyOf(
  String.raw`dist|build|out(put)?|target|obj|coverage|htmlcov|test-results|\.?te?mp|vendor|__pycache__|\.?venv`,
  String.raw`\.(next|nuxt|output|svelte-kit|turbo|cache|parcel-cache|nyc_output|gradle|vscode-test)`,
);
/** pytest does not collect from these folders, and packaging copies a project's own hooks into them. */
const UNCOLLECTED = /(^|\/)(build|dist)\//;

export function isConfiguration(path: string): boolean {
  return CONFIGURATION.test(path);
}

/** Runners ignore the copies of configuration in build output, except for Python hooks. */
export function isConfigurationInOutput(path: string): boolean {
  return PYTHON_HOOK.test(path) && !UNCOLLECTED.test(path);
}

export function isNamedAsTest(path: string): boolean {
  return TEST_NAME.test(path) || TEST_CLASS.test(path) || SNAPSHOT.test(path);
}

export function isTestCode(path: string): boolean {
  return isNamedAsTest(path) || (TEST_FOLDER.test(path) && CODE_FILE.test(path));
}

export function isFixture(path: string): boolean {
  return TEST_FOLDER.test(path) && !isTestCode(path) && !JUNK_FILE.test(path);
}

/** Installed packages, caches and version control. */
export function isUnsearched(folderPath: string): boolean {
  return UNSEARCHED.test(folderPath);
}

export function isNamedAsOutput(folderPath: string): boolean {
  return OUTPUT_FOLDER.test(folderPath);
}
