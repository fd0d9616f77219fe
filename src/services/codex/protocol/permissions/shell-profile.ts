// A shell reads the user's profile after Codex has filtered its environment, and so can set a withheld variable again.
import { userInfo } from 'node:os';
import { startProgram } from '../../../platform/process/programs';
import type { LaunchSpec } from '../server/launch-spec';

/** As long as Codex waits for its snapshot of the shell. */
const PROFILE_TIMEOUT_MS = 10_000;

/**
 * Under the Linux sandbox, `bash -c` mistakes its stdin for a network connection and reads `.bashrc`, as under sshd,
 * unless it is a nested shell. A program started by the desktop or systemd has no `SHLVL`, so we set it.
 */
export const NESTED_SHELL = { SHLVL: '1' };

/** With these variables, a non-login shell reads none of the user's start-up files. */
export const NO_STARTUP_FILES = { ...NESTED_SHELL, BASH_ENV: '', ZDOTDIR: '/dev/null' };

/** Codex configuration that keeps the user's shell profile away from commands. */
export const NO_LOGIN_SHELL = { allow_login_shell: false, 'features.shell_snapshot': false };

/** Whether a login shell ends up with one of these variables. True when that cannot be found out. */
export async function loginShellSets(names: readonly string[], { env, home }: LaunchSpec): Promise<boolean> {
  if (process.platform === 'win32') return true;
  const areEmpty = `[ -z "${names.map((name) => `\${${name}-}`).join('')}" ]`;
  try {
    await startProgram(codexShell(), ['-lc', areEmpty], {
      cwd: home,
      env: { ...env, ...NESTED_SHELL },
      extendEnv: false,
      stdio: 'ignore',
      // Detach, or a profile that prompts would take over the terminal.
      detached: true,
      timeout: PROFILE_TIMEOUT_MS,
    });
    return false;
  } catch {
    return true;
  }
}

function codexShell(): string {
  const own = userInfo().shell ?? '';
  if (/\/(ba|z)?sh$/.test(own)) return own;
  return process.platform === 'darwin' ? 'zsh' : 'bash';
}
