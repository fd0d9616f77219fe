// Opens an editor with the extension for interactive use, and returns when the editor exits.
import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { tempDir } from '../../test/support/temp';
import { startCodeServer } from '../tooling/code-server';
import { type EditorProfile, withoutParentEditor } from '../tooling/editor-profile';
import { ensureCodeServer } from '../tooling/install-code-server';
import { ROOT } from '../tooling/paths';
import { packageFolder } from '../tooling/vsix';

/** A one-line extension, since an editor has no argument that shows a view. */
const OPEN_CHAT = join(__dirname, 'open-chat');

export interface Launch {
  readonly workspace: string | undefined;
  /** Never the user's own profile: an editor already using it would open the window and ignore `env`. */
  readonly profile: EditorProfile;
  readonly env: NodeJS.ProcessEnv;
  readonly args: readonly string[];
  /** Lines to print once the editor is up. */
  readonly notes: readonly string[];
}

export async function openOnDesktop(executable: string, launch: Launch): Promise<void> {
  const { workspace, profile, env, args, notes } = launch;
  const extensions = [ROOT, OPEN_CHAT].map((folder) => `--extensionDevelopmentPath=${folder}`);
  const editor = execa(executable, [workspace ?? '--new-window', ...profile.args, ...extensions, ...args], {
    env: withoutParentEditor(env),
    stdin: 'ignore',
    killDescendants: true,
  });
  announce(['Wheelhouse is opening in VS Code.'], notes);
  await editor;
}

export async function openInBrowser(vsix: string, port: number, launch: Launch): Promise<void> {
  const { workspace, profile, env, args, notes } = launch;
  await ensureCodeServer();
  const openChat = join(tempDir(), 'open-chat.vsix');
  await packageFolder(OPEN_CHAT, openChat);
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ profile, env, args, port, password, vsix: [vsix, openChat] });
  announce(
    [
      'Wheelhouse is running in code-server.',
      `  URL:      ${server.urlFor(workspace)}`,
      `  Password: ${password}`,
    ],
    notes,
  );
  await server.exited;
  throw new Error(`code-server ended:\n${server.log()}`);
}

function announce(where: readonly string[], notes: readonly string[]): void {
  const paragraphs = [where, notes, ['Press Ctrl-C to stop.']].filter((lines) => lines.length > 0);
  for (const lines of paragraphs) console.log(`\n${lines.join('\n')}`);
}
