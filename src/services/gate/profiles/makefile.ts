import { InputError } from '../../platform/input-error';

/** These are in the order in which `make` looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAX_EXPANDED_CHARS = 5 * 1024 * 1024;

export interface MakeRecipes {
  readonly lines: readonly string[];
  readonly includes: readonly string[];
  /** Every target that has a rule. */
  readonly targets: readonly string[];
}

const ASSIGNMENT = /^(?:export\s+)?([\w.-]+)\s*[:?+]*=\s*(.*)$/;
const INCLUDE = /^[-s]?include\s+(.*)$/;
const RULE = /^([^:#\t][^:#]*)::?(?![:=])([^;#]*)(?:;(.*))?/;
const REFERENCE = /\$\$|\$[({]([\w.-]+)[)}]|\$\(shell\s/g;

/** What `make` runs for these goals, or for the first rule without any. Every branch of a conditional counts. */
export function recipesFor(makefile: string, goals: readonly string[]): MakeRecipes {
  const variables = new Map([['MAKE', 'make']]);
  const rules = new Map<string, { needs: string[]; lines: string[] }>();
  const includes: string[] = [];
  const expand = (text: string): string => expandAll(text, variables, new Map());
  const wordsOf = (text = ''): string[] => expand(text).split(/\s+/).filter(Boolean);

  let targets: string[] = [];
  const add = (needs: readonly string[], line = ''): void => {
    for (const target of targets) {
      const rule = rules.get(target) ?? { needs: [], lines: [] };
      rule.needs.push(...needs);
      if (line) rule.lines.push(line);
      rules.set(target, rule);
    }
  };
  for (const line of makefile.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const [assignment, include, rule] = [ASSIGNMENT.exec(line), INCLUDE.exec(line), RULE.exec(line)];
    if (line.startsWith('\t')) add([], line);
    else if (assignment) variables.set(assignment[1] ?? '', assignment[2] ?? '');
    else if (include) includes.push(...wordsOf(include[1]));
    else if (rule) {
      targets = wordsOf(rule[1]);
      add(wordsOf(rule[2]), rule[3]);
    }
  }

  const first = [...rules.keys()].filter((target) => !/^\.|%/.test(target)).slice(0, 1);
  const defaults = variables.has('.DEFAULT_GOAL') ? wordsOf('$(.DEFAULT_GOAL)') : first;
  const reached = new Set(goals.length > 0 ? goals : defaults);
  for (const target of reached) for (const need of rules.get(target)?.needs ?? []) reached.add(need);
  const lines = [...reached].flatMap((target) => rules.get(target)?.lines ?? []);
  return {
    lines: lines.map((line) => expand(line).replace(/^[\s@+-]+/, '')),
    includes,
    targets: [...rules.keys()],
  };
}

/** Expands make's variables. `known` keeps a self-referencing variable from expanding for ever. */
function expandAll(text: string, variables: ReadonlyMap<string, string>, known: Map<string, string>): string {
  let length = text.length;
  return text.replace(REFERENCE, (reference, name: string | undefined) => {
    if (name === undefined) return reference === '$$' ? '$' : '$(';
    if (!known.has(name)) {
      known.set(name, '');
      known.set(name, expandAll(variables.get(name) ?? '', variables, known));
    }
    const value = known.get(name) ?? '';
    length += value.length;
    if (length > MAX_EXPANDED_CHARS)
      throw new InputError(`The makefile’s variable ${name} is too long to read.`);
    return value;
  });
}
