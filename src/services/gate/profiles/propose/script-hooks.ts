import type { ProposedCheck } from './project-folder';

/** One command or pipeline that audits the dependencies or uploads coverage. */
const NEEDS_NETWORK = /^[^&;]*(?<![\w./-])(aud|audit|audit-ci|codecov|coveralls|snyk)(?![\w./-])[^&;]*$/;
const CHECKS_COVERAGE = /\bcheck-coverage\b/;
const CALLS_SCRIPT = /^npm run (?:(?:-s|--silent) )?(\S+)$/;
/** The flag also stops what npm runs for these, such as `prepack` or a dependency's build. */
const INSTALLS = /\bnpm\s+(ci|i|install|pack|rebuild)\b/;
/** Their hooks belong to a release. */
const RELEASE_SCRIPTS = ['version', 'publish'];

export const SKIP_HOOKS = '--ignore-scripts';

export type Scripts = Readonly<Record<string, string>>;

export function hasNetworkHook(name: string, scripts: Scripts): boolean {
  return hooksOf(name, scripts).some(needsNetwork);
}

/**
 * npm passes `--ignore-scripts` on to every npm below it, and no script's text shows which those are. So any hook of the
 * package may be skipped, and each must need the network or be run by the check of one of the `checked` scripts. Returns
 * those of `checked` that this takes, or undefined if a hook would be lost.
 */
export function scriptsCoveringHooks(scripts: Scripts, checked: readonly string[]): string[] | undefined {
  if (Object.values(scripts).some((script) => INSTALLS.test(script))) return undefined;
  const covering = new Set<string>();
  for (const name of Object.keys(scripts).filter((each) => !RELEASE_SCRIPTS.includes(each)))
    for (const hook of hooksOf(name, scripts).filter((each) => !needsNetwork(each))) {
      const cover = checked.find((each) => each === name || each === CALLS_SCRIPT.exec(hook)?.[1]);
      // That script's own check must run with its hooks.
      if (!cover || hasNetworkHook(cover, scripts)) return undefined;
      covering.add(cover);
    }
  return [...covering];
}

/** The check with its hooks again, unless every check that runs them in its place is among `kept`. */
export function withUncoveredHooks(check: ProposedCheck, kept: readonly ProposedCheck[]): ProposedCheck {
  const isKept = (name: string): boolean =>
    kept.some(({ workdir, command }) => workdir === check.workdir && command.join(' ') === `npm run ${name}`);
  if ((check.hooksRunBy ?? []).every(isKept)) return check;
  return { ...check, command: check.command.filter((word) => word !== SKIP_HOOKS) };
}

function hooksOf(name: string, scripts: Scripts): string[] {
  return [scripts[`pre${name}`] || [], scripts[`post${name}`] || []].flat();
}

function needsNetwork(hook: string): boolean {
  return NEEDS_NETWORK.test(hook) && !CHECKS_COVERAGE.test(hook);
}
