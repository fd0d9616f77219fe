/** One command or pipeline that audits the dependencies or uploads coverage. */
const NEEDS_NETWORK = /^[^&;]*(?<![\w./-])(aud|audit|audit-ci|codecov|coveralls|snyk)(?![\w./-])[^&;]*$/;
const CHECKS_COVERAGE = /\bcheck-coverage\b/;
/** These are proposed as checks of their own, and the tests use nothing that they make. */
const CALLS_STATIC_CHECK = /^npm run ((-s|--silent) )?(lint|typecheck)$/;
/** Runs another package's scripts, or those of an installation, which `scripts` does not show. */
const RUNS_OTHER_SCRIPTS =
  /\b(cd|lerna|nx|turbo)\s|\bnpm\s+(ci|i|install|pack|rebuild)\b|\bnpm\s([^&;|]*\s)?(-ws?|-C|--workspaces?|--prefix)\b/;

/** Whether a `pre` or `post` script keeps this one from passing in the sandbox, and it can do without them all. */
export function shouldSkipHooks(name: string, scripts: Readonly<Record<string, string>>): boolean {
  // npm passes `--ignore-scripts` on to the scripts that this one calls.
  const called = new Set([name]);
  for (const each of called) {
    const script = scripts[each] ?? '';
    if (RUNS_OTHER_SCRIPTS.test(script)) return false;
    for (const word of script.split(/[\s;&|()'"]+/))
      for (const named of scriptsNamed(word.replace(/^npm:/, ''), scripts)) called.add(named);
  }
  const hooks = [...called].flatMap((each) =>
    [scripts[`pre${each}`] || [], scripts[`post${each}`] || []].flat(),
  );
  const remaining = hooks.filter((hook) => !CALLS_STATIC_CHECK.test(hook));
  return (
    remaining.length > 0 && remaining.every((hook) => NEEDS_NETWORK.test(hook) && !CHECKS_COVERAGE.test(hook))
  );
}

/** npm-run-all and concurrently take patterns, such as `test:*`. */
function scriptsNamed(word: string, scripts: Readonly<Record<string, string>>): string[] {
  const [start] = /^[^*]+(?=\*)/.exec(word) ?? [];
  return Object.keys(scripts).filter((name) => (start ? name.startsWith(start) : name === word));
}
