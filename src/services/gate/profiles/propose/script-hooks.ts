/** One command or pipeline that audits the dependencies or uploads coverage. */
const NEEDS_NETWORK = /^[^&;]*(?<![\w./-])(aud|audit|audit-ci|codecov|coveralls|snyk)(?![\w./-])[^&;]*$/;
/** These are proposed as checks of their own, and the tests use nothing that they make. */
const CALLS_STATIC_CHECK = /^npm run ((-s|--silent) )?(lint|typecheck)$/;

/** Whether a `pre` or `post` script keeps this one from passing in the sandbox, and it can do without them all. */
export function shouldSkipHooks(name: string, scripts: Readonly<Record<string, string>>): boolean {
  // npm passes `--ignore-scripts` on to the scripts that this one calls.
  const called = new Set([name]);
  for (const each of called)
    for (const word of scripts[each]?.split(/[\s;&|]+/) ?? [])
      if (Object.hasOwn(scripts, word)) called.add(word);
  const hooks = [...called].flatMap((each) =>
    [scripts[`pre${each}`] || [], scripts[`post${each}`] || []].flat(),
  );
  const remaining = hooks.filter((hook) => !CALLS_STATIC_CHECK.test(hook));
  return remaining.length > 0 && remaining.every((hook) => NEEDS_NETWORK.test(hook));
}
