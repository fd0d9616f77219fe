import { messageOf } from '../../../shared/errors';
import { firstLine } from '../../../shared/format';
import { redact } from '../../../shared/redact';
import type { Log } from '../log';
import { startProgram } from './programs';

const TITLE = 'Wheelhouse';
const MAX_CHARS = 400;
const TIMEOUT_MS = 15_000;

const APPLE_SCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

/** Windows shows toasts only of a registered application, and PowerShell is one on every machine. */
const TOAST_SCRIPT = [
  '$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  "$xml = $toasts::GetTemplateContent('ToastText02')",
  `[void]$xml.GetElementsByTagName('text').Item(0).AppendChild($xml.CreateTextNode('${TITLE}'))`,
  "[void]$xml.GetElementsByTagName('text').Item(1).AppendChild($xml.CreateTextNode($env:WHEELHOUSE_NOTICE))",
  String.raw`$notifier = $toasts::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')`,
  '$notifier.Show([Windows.UI.Notifications.ToastNotification]::new($xml))',
].join('; ');

export interface EditorWindowState {
  readonly focused: boolean;
  /** In a remote window, this machine is not the one that the user sits at. */
  readonly remote: boolean;
}

interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

/** Shows the operating system's notifications while the editor window is not focused. */
export class DesktopNotifier {
  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly log: Log,
    private readonly platform = process.platform,
  ) {}

  /** Never rejects, because many machines cannot show notifications. */
  async show(text: string, { focused, remote }: EditorWindowState): Promise<void> {
    if (focused || remote) return;
    const line = firstLine(redact(text).replace(/\p{Cc}+/gu, ' '), MAX_CHARS).toWellFormed();
    const { file, args, env } = buildInvocation(line, this.platform);
    try {
      await startProgram(file, args, { env: { ...this.env, ...env }, stdin: 'ignore', timeout: TIMEOUT_MS });
    } catch (error) {
      this.log.warn(`${file} could not show a notification: ${messageOf(error)}`);
    }
  }
}

/** The text is passed as an argument or a variable and never put into a script, so it cannot inject code. */
function buildInvocation(text: string, platform: NodeJS.Platform): Invocation {
  if (platform === 'darwin')
    return { file: 'osascript', args: [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), '--', TITLE, text] };
  if (platform === 'win32') {
    const args = ['-NoProfile', '-NonInteractive', '-Command', TOAST_SCRIPT];
    return { file: 'powershell.exe', args, env: { WHEELHOUSE_NOTICE: text } };
  }
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const escapes: Record<string, string> = { '\\': '\\\\', '&': '&amp;', '<': '&lt;', '>': '&gt;' };
  const body = text.replace(/[\\&<>]/g, (character) => escapes[character] ?? character);
  return { file: 'notify-send', args: [`--app-name=${TITLE}`, '--', TITLE, body] };
}
