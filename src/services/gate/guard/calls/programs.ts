// Interprets a command's words. A file that is only read, as in `eslint a.js`, is code under test and not protected.

export type ProgramKind = 'wrapper' | 'shell' | 'interpreter' | 'runner' | 'packages' | 'scripts' | 'make';

const PROGRAMS: Readonly<Record<ProgramKind, string>> = {
  wrapper:
    '. bundle bunx c8 call command coverage cross-env dotenv env exec nice npx nyc pdm pipenv pnpx poetry rtk source time timeout uv xvfb-run',
  shell: 'bash cmd dash powershell pwsh sh zsh',
  interpreter: 'deno lua node perl php py python ruby ts-node tsx',
  runner: 'ava bats jasmine mocha pytest rspec tap tape',
  packages: 'bun lerna npm nx pnpm turbo yarn',
  scripts: 'concurrently npm-run-all run-p run-s',
  make: 'gmake make mingw32-make',
};

const KINDS = new Map(
  Object.entries(PROGRAMS).flatMap(([kind, names]) =>
    names.split(' ').map((name) => [name, kind as ProgramKind]),
  ),
);

const GRADLE = 'build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradle.properties';
/** The build files that each task runner reads from its working folder. */
const TASK_FILES = new Map([
  ['just', ['justfile', 'Justfile', '.justfile']],
  ['task', ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml']],
  ['rake', ['Rakefile', 'rakefile', 'Rakefile.rb']],
  ['mvn', ['pom.xml']],
  ['mvnw', ['pom.xml']],
  ['gradle', GRADLE.split(' ')],
  ['gradlew', GRADLE.split(' ')],
]);

const LOAD_OPTION =
  /^(-r|-c|--(require|import|(experimental-)?loader|preload|config(-file)?|rcfile|setup[\w-]*|(test-)?reporter|test-global-setup|env-file))$/;
/** Only for these programs do `-c` and `-r` name a file to load. */
const HAS_SHORT_LOAD_OPTIONS = /^(node|tsx|ts-node|ruby|mocha|jest|vitest|playwright|pytest|eslint|rspec)$/;
const NO_SCRIPT = /^(-c|-e|-p|-l|--check|--eval|--print)$/;

/** `C:\Python\python3.12.exe` gives `python`. */
export function programName(word: string): string {
  const name = word.toLowerCase().split(/[\\/]/).at(-1) ?? '';
  return name.replace(/\.(exe|cmd|bat)$/, '').replace(/^python[\d.]+$/, 'python');
}

export function programKind(word: string): ProgramKind | undefined {
  return KINDS.get(programName(word));
}

export function taskFilesOf(program: string): readonly string[] {
  return TASK_FILES.get(programName(program)) ?? [];
}

/** `--name=value` becomes two words. */
export function splitOptions(args: readonly string[]): string[] {
  return args.flatMap((arg) => /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? [arg]);
}

export function optionValues(option: RegExp, args: readonly string[]): string[] {
  return args.filter((_, index) => option.test(args[index - 1] ?? ''));
}

export function operandsOf(args: readonly string[]): string[] {
  return args.filter((arg) => !arg.startsWith('-'));
}

/** The files that options such as `--require` or `--config` make a program load. */
export function preloadedFiles(program: string, args: readonly string[]): string[] {
  const hasShortOptions = HAS_SHORT_LOAD_OPTIONS.test(programName(program));
  return args.filter((_, index) => {
    const option = args[index - 1] ?? '';
    return LOAD_OPTION.test(option) && (hasShortOptions || option.startsWith('--'));
  });
}

/** Where an interpreter's script is among its arguments, or -1. */
export function scriptIndex(args: readonly string[], isFile: (word: string) => boolean): number {
  for (const [index, arg] of args.entries()) {
    if (NO_SCRIPT.test(arg) || arg === '-m' || arg === 'check' || arg === 'lint' || arg === 'fmt') break;
    if (!LOAD_OPTION.test(args[index - 1] ?? '') && isFile(arg)) return index;
  }
  return -1;
}

export function wrappedCommand(args: readonly string[]): readonly string[] {
  const known = args.findIndex((arg) => programKind(arg) !== undefined && arg !== '.');
  const first = args.findIndex((arg) => !/^(-|\d|\w+=|(run|exec|dlx|x)$)/.test(arg));
  // After an option, the first plain word may only be that option's value.
  const start = known >= 0 && args[first - 1]?.startsWith('-') ? known : first;
  return start < 0 ? [] : args.slice(start);
}
