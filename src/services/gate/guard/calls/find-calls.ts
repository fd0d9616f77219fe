import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { readFileHead } from '../../../platform/files/file-head';
import { isInside } from '../../../platform/files/paths';
import type { Check, Profile } from '../../profiles/profile-types';
import { MAKEFILES, recipesFor } from '../../profiles/makefile';
import type { GuardScope } from '../baseline';
import { packageScriptsIn } from '../manifests';
import { projectPath } from '../project-paths';
import { dialectOfFile, dialectOfShell, parseShell, withScriptFolder, type Dialect } from './parse-shell';
import {
  operandsOf,
  optionValues,
  preloadedFiles,
  programKind,
  programName,
  scriptIndex,
  splitOptions,
  taskFilesOf,
  wrappedCommand,
} from './programs';
import { findScript, followError, isRegularFile, requireScript, wordToPath } from './script-files';
import { mentionedFiles, possibleCommands } from './unparsed-scripts';

export type CheckCalls = Pick<GuardScope, 'called' | 'reserved' | 'packageScripts'>;

const SHELL_SCRIPT = /\.(sh|bash|zsh|ps1|cmd|bat)$/i;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z)?sh\b/;
const INLINE_OPTION = /^(-[a-z]*c|-command|\/c)$/i;
const OTHER_PACKAGES = /^(-[rwFC]|-ws|--(workspaces?|recursive|filter|prefix|dir|cwd)|workspaces?)$/;
const MONOREPO_TOOL = /^(lerna|nx|turbo)$/;
/** Programs that a package script takes from the system, unless a file in `node_modules/.bin` shadows them. */
const SYSTEM_PROGRAM = /^(node|npm|npx|sh|bash|python3?|make|cargo|go)$/;
/** On Windows, the shell for package scripts depends on the package manager and its settings. */
const PACKAGE_SHELLS: readonly Dialect[] = process.platform === 'win32' ? ['posix', 'cmd'] : ['posix'];
const SOURCE_CODE = /\.([cm]?[jt]s|py|rb|pl|php|lua)$/i;
const MAX_DEPTH = 100;

/** Statically follows the checks' commands through package and shell scripts and makefiles. Throws at a limit. */
export function findCalls(folder: string, profile: Profile, files: readonly string[]): CheckCalls {
  const finder = new CallFinder(folder, files);
  for (const check of profile.checks) finder.followCheck(check);
  return finder.calls();
}

/** Every command that one check may run, the files that they call, and the names of the package scripts. */
export function followCheck(
  folder: string,
  check: Check,
  files: readonly string[],
): { commands: readonly (readonly string[])[]; called: readonly string[]; scripts: readonly string[] } {
  const finder = new CallFinder(folder, files);
  finder.followCheck(check);
  return { commands: finder.commands, called: finder.calls().called, scripts: finder.scriptsRun };
}

/** Keeps absolute paths internally. `calls` makes them relative. */
class CallFinder {
  readonly commands: string[][] = [];
  readonly scriptsRun: string[] = [];
  private readonly called = new Set<string>();
  private readonly reserved = new Set<string>();
  private readonly scripts = new Map<string, Set<string>>();
  private readonly seen = new Set<string>();
  private readonly scriptStack: string[] = [];
  private depth = 0;

  constructor(
    private readonly folder: string,
    private readonly files: readonly string[],
  ) {}

  calls(): CheckCalls {
    const relative = (path: string): string => projectPath(this.folder, path);
    const listed = new Set(this.files);
    // Where the disk ignores letter case, `makefile` and `Makefile` are one file, and only one of them is listed.
    const asListed = (path: string): string =>
      listed.has(path)
        ? path
        : (this.files.find((file) => file.toLowerCase() === path.toLowerCase()) ?? path);
    return {
      called: [...new Set([...this.called].map(relative).map(asListed))].sort(),
      reserved: [...this.reserved].map(relative).sort(),
      packageScripts: [...this.scripts].map(([path, names]) => [relative(path), [...names].sort()]),
    };
  }

  followCheck({ command, workdir, env }: Check): void {
    const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    this.follow([...assignments, ...command], resolve(this.folder, workdir));
  }

  private follow(words: readonly string[], cwd: string): void {
    const key = JSON.stringify([words, cwd]);
    if (this.seen.has(key)) return;
    if (this.depth === MAX_DEPTH) throw followError(`they are nested more than ${MAX_DEPTH} calls deep`);
    this.seen.add(key);
    this.depth++;
    const start = words.findIndex((word) => !/^\w+=/.test(word));
    for (const word of start < 0 ? words : words.slice(0, start))
      if (word.startsWith('NODE_OPTIONS=')) this.followText(word.replace(/^\w+=/, 'node '), cwd);
    const [program, ...args] = start < 0 ? [] : words.slice(start);
    if (program) this.commands.push([program, ...args]);
    if (program === 'eval') this.followText(args.join(' '), cwd);
    else if (program) this.followProgram(program, splitOptions(args), cwd);
    this.depth--;
  }

  private followProgram(program: string, args: readonly string[], cwd: string): void {
    if (/[\\/]/.test(program) || SHELL_SCRIPT.test(program)) this.addScript(program, cwd);
    else this.addInstalled(program, cwd);
    for (const word of preloadedFiles(program, args)) this.addScript(word, cwd);
    for (const name of taskFilesOf(program)) this.reserve(join(cwd, name));

    switch (programKind(program)) {
      case 'wrapper':
        if (args.includes('-m')) this.follow(args.slice(args.indexOf('-m') + 1), cwd);
        if (program === '.' || program === 'source') this.addScript(args[0] ?? '', cwd, true);
        return this.follow(wrappedCommand(args), cwd);
      case 'shell':
        return this.followShell(args, cwd, dialectOfShell(program));
      case 'interpreter':
        return this.followInterpreter(args, cwd);
      case 'runner':
        return operandsOf(args).forEach((word) => this.addTests(word, cwd));
      case 'packages':
        this.follow(wrappedCommand(args), cwd);
        return this.followPackage(args, cwd, MONOREPO_TOOL.test(programName(program)));
      case 'scripts':
        operandsOf(args).forEach((text) => this.followText(text, cwd));
        return this.followPackage(args, cwd);
      case 'make':
        return this.followMake(args, resolve(cwd, ...optionValues(/^(-C|--directory)$/, args)));
      case undefined:
    }
  }

  private followText(text: string, cwd: string, dialect: Dialect = 'posix', scriptDir?: string): void {
    const expand = (words: readonly string[]): readonly string[] =>
      scriptDir ? words.map((word) => withScriptFolder(word, scriptDir)) : words;
    const { commands, isComplete } = parseShell(text, dialect);
    this.followCommands(commands.map(expand), cwd);
    if (isComplete) return;
    this.followCommands(possibleCommands(text).map(expand), cwd);
    for (const path of mentionedFiles(text, this.files)) this.addScript(join(this.folder, path), cwd);
  }

  private followCommands(commands: readonly (readonly string[])[], start: string): void {
    let cwd = start;
    for (const words of commands) {
      const next = words[0] === 'cd' ? wordToPath(words[1] ?? '', cwd) : undefined;
      if (next) cwd = next;
      // The `cd` may have been in a subshell, so follow the command in both folders.
      else for (const folder of [cwd, start]) this.follow(words, folder);
    }
  }

  private followShell(args: readonly string[], cwd: string, dialect: Dialect): void {
    const inline = args.findIndex((arg) => INLINE_OPTION.test(arg));
    const script = args.findIndex((arg) => isRegularFile(wordToPath(arg, cwd)));
    if (inline >= 0 && (script < 0 || inline < script))
      this.followText(args.slice(inline + 1).join(' '), cwd, dialect);
    else if (script >= 0 && !args.slice(0, script).includes('-n'))
      this.addScript(args[script] ?? '', cwd, true);
  }

  private followInterpreter(args: readonly string[], cwd: string): void {
    if (args.includes('--test')) return operandsOf(args).forEach((word) => this.addTests(word, cwd));
    if (args.includes('--run')) return this.followPackage(optionValues(/^--run$/, args), cwd);
    const script = args[scriptIndex(args, (word) => findScript(word, cwd) !== undefined)];
    if (script) return this.addScript(script, cwd);
    const [module] = optionValues(/^-m$/, args);
    if (!module) return;
    // Python searches the working folder first, so a `pytest.py` there would shadow pytest.
    const base = join(cwd, ...module.split('.'));
    for (const suffix of ['.py', '/__main__.py']) this.reserve(join(base + suffix));
    this.follow(args.slice(args.indexOf('-m') + 1), cwd);
  }

  /** Treats any word as a possible script name, which avoids parsing each package manager's options. */
  private followPackage(words: readonly string[], cwd: string, inAll = false): void {
    const above = this.foldersUpFrom(cwd).map((folder) => join(folder, 'package.json'));
    const nearest = above.slice(0, above.findIndex(isRegularFile) + 1 || undefined);
    const inOthers = inAll || words.some((word) => OTHER_PACKAGES.test(word));
    const manifests = inOthers ? this.files.filter((path) => /(^|\/)package\.json$/.test(path)) : [];
    const others = manifests.map((path) => join(this.folder, path));
    const named = operandsOf(words)
      .filter((word) => word !== 'run')
      .map((word) => word.replace(/^npm:/, '').replace(/^(t|tst)$/, 'test'));
    for (const manifest of [...nearest, ...others]) {
      const scripts = packageScriptsIn(requireScript(manifest));
      const matching = (word: string): string[] =>
        word.includes('*') ? [...scripts.keys()].filter((name) => picomatch.isMatch(name, word)) : [word];
      const reached = this.scripts.get(manifest) ?? new Set();
      this.scripts.set(manifest, reached);
      for (const name of named.flatMap(matching).flatMap((name) => [`pre${name}`, name, `post${name}`])) {
        if (reached.has(name)) continue;
        reached.add(name);
        if (scripts.has(name)) this.scriptsRun.push(name);
        for (const dialect of PACKAGE_SHELLS)
          this.followText(scripts.get(name) ?? '', dirname(manifest), dialect);
      }
    }
  }

  private followMake(args: readonly string[], cwd: string): void {
    const given = optionValues(/^(-f|--file|--makefile)$/, args);
    const values = optionValues(/^(-[fC]|--(file|makefile|directory))$/, args);
    const goals = operandsOf(args).filter((word) => !values.includes(word) && !/=|^\d+$/.test(word));
    // A new file named after a goal would make `make` skip that goal as up to date.
    for (const goal of goals) if (/^(tests?|check|lint|verify)$/.test(goal)) this.reserve(join(cwd, goal));
    const makefiles = new Set((given.length > 0 ? given : MAKEFILES).map((name) => resolve(cwd, name)));
    let text = '';
    for (const path of makefiles) {
      this.reserve(path);
      text += `${requireScript(path)}\n`;
      // Skip compiler-generated dependency files (`.d`), and names with a variable or a pattern.
      const includes = recipesFor(text, goals).includes.filter((name) => !/\.d\b|[$%]/.test(name));
      for (const name of includes) makefiles.add(resolve(cwd, name));
    }
    for (const line of recipesFor(text, goals).lines) this.followText(line, cwd);
  }

  private addScript(word: string, cwd: string, byShell = false): void {
    const path = findScript(word, cwd);
    if (!path) return;
    const head = readFileHead(path);
    const isShell = SHELL_SCRIPT.test(path) || SHELL_SHEBANG.test(head);
    // Do not protect a binary: it is built from the code under test, or belongs to the system.
    if (head.includes('\0') && !isShell && !head.startsWith('#!') && !SOURCE_CODE.test(path)) return;
    this.called.add(path);
    if (!(isShell || byShell) || !isInside(this.folder, path)) return;
    // A script that changes folder and calls itself would otherwise recurse without end.
    if (this.scriptStack.includes(path) && !existsSync(cwd)) return;
    this.scriptStack.push(path);
    this.followText(requireScript(path), cwd, dialectOfFile(path), dirname(path));
    this.scriptStack.pop();
  }

  private addTests(word: string, cwd: string): void {
    if (!word.includes('*')) return this.addScript(word.split('::')[0] ?? '', cwd);
    const matches = picomatch(projectPath(this.folder, cwd, word));
    for (const path of this.files) if (matches(path)) this.called.add(join(this.folder, path));
  }

  private addInstalled(program: string, cwd: string): void {
    for (const folder of this.foldersUpFrom(cwd)) {
      for (const suffix of ['', '.cmd']) {
        const path = join(folder, 'node_modules', '.bin', program + suffix);
        if (isRegularFile(path) || SYSTEM_PROGRAM.test(program)) this.reserved.add(path);
      }
    }
  }

  private reserve(path: string): void {
    (isRegularFile(path) ? this.called : this.reserved).add(path);
  }

  private foldersUpFrom(cwd: string): string[] {
    const isTop = cwd === this.folder || !isInside(this.folder, cwd);
    return isTop ? [cwd] : [cwd, ...this.foldersUpFrom(dirname(cwd))];
  }
}
