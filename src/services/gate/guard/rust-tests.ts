// Rust keeps unit tests in the files that an agent must edit, so those files are protected only in part.

const TOKEN = /\/\/.*|\/\*|[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|[\p{L}\p{N}_]+|\S/gu;
const TEST_ATTRIBUTE = /# \[ (\w+ : : )*(test|rstest|test_case) [\](]/;
const TEST_MODULE_FILE = /# \[ cfg \( test \) \].* mod (\S+) ;$/;
const CONDITION = /# (! )?\[ cfg(_attr)? \([^\]]*\]/g;

export function isRust(path: string): boolean {
  return path.endsWith('.rs');
}

/** Maps the module path of each test, and of each helper in a test module, to its code and `cfg` conditions, normalized so that formatting does not matter. */
export function rustTestsIn(text: string): Map<string, string> {
  const tests = new Map<string, string>();
  // The same name may be defined once per platform, so concatenate the definitions.
  for (const [name, code] of findTests(tokenize(text), '', []))
    tests.set(name, (tests.get(name) ?? '') + code);
  return tests;
}

function findTests(tokens: readonly string[], path: string, outer: readonly string[]): [string, string][] {
  const items = splitItems(tokens).map((item) => {
    const start = item.indexOf('{');
    const head = (start < 0 ? item : item.slice(0, start)).join(' ');
    return { item, head, body: item.slice(start + 1, -1) };
  });
  const inner = conditionsIn(items[0]?.head ?? '').filter((each) => each.startsWith('# !'));
  const conditions = [...outer, ...inner];
  return items.flatMap(({ item, head, body }): [string, string][] => {
    const module = /\bmod (\S+)$/.exec(head)?.[1];
    if (module) return findTests(body, `${path}${module}::`, [...conditions, ...conditionsIn(head)]);
    const isTestOnly = TEST_ATTRIBUTE.test(head) || conditions.some((each) => each.includes('cfg ( test )'));
    const name = (isTestOnly ? /\bfn (\S+)/ : TEST_MODULE_FILE).exec(head)?.[1];
    return name ? [[path + name, [...conditions, ...item].join(' ')]] : [];
  });
}

function conditionsIn(head: string): string[] {
  return head.match(CONDITION) ?? [];
}

function splitItems(tokens: readonly string[]): string[][] {
  const items: string[][] = [];
  let [start, depth] = [0, 0];
  for (const [at, token] of tokens.entries()) {
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (depth > 0 || (token !== '}' && token !== ';')) continue;
    items.push(tokens.slice(start, at + 1));
    start = at + 1;
  }
  return items;
}

/** Drops comments, and the trailing commas that a formatter adds and removes. */
function tokenize(source: string): string[] {
  const text = source.replaceAll('\r\n', '\n');
  const tokens: string[] = [];
  const pattern = new RegExp(TOKEN);
  for (let token; (token = pattern.exec(text)?.[0]);) {
    if (/^[)\]}]$/.test(token) && tokens.at(-1) === ',') tokens.pop();
    if (token === '/*') pattern.lastIndex = endOfComment(text, pattern.lastIndex);
    else if (!token.startsWith('//')) tokens.push(token);
  }
  return tokens;
}

/** Rust's block comments nest. */
function endOfComment(text: string, start: number): number {
  let depth = 1;
  for (const { 0: mark, index } of text.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return start + index + mark.length;
  }
  return text.length;
}
