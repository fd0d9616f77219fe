// Each kind of event source, described once for the form, the command line and validation.
import type { SettingFor, SourceSetting } from './source-settings';

export type SourceConfig =
  | {
      readonly kind: 'agmsg';
      readonly team: string;
      readonly name: string;
      /** The path of a store. With it, no team roster is needed. */
      readonly database?: string;
      readonly markRead?: boolean;
      /** Gives the agent a tool that answers through agmsg's own script. */
      readonly replies?: boolean;
    }
  | {
      readonly kind: 'file';
      readonly path: string;
      readonly format: 'lines' | 'jsonl';
      readonly filter?: string;
      /** A label of the WHATWG Encoding Standard. UTF-8 without one. */
      readonly encoding?: string;
    }
  | {
      readonly kind: 'command';
      readonly command: readonly string[];
      readonly filter?: string;
      readonly encoding?: string;
    }
  | {
      readonly kind: 'webhook';
      readonly port: number;
      /** Which of GitHub's deliveries count, such as `issues.labeled label=codex`. */
      readonly github?: string;
      readonly encoding?: string;
    }
  | { readonly kind: 'editor'; readonly on: 'taskFailed' | 'newErrors' };

export type SourceKind = SourceConfig['kind'];
export type SourceConfigOf<Kind> = Extract<SourceConfig, { kind: Kind }>;

interface SourceDescription<Config> {
  /** A codicon. */
  readonly icon: string;
  /** Whether the chat shows its events' titles. False if a title only repeats the start of the body. */
  readonly hasTitles: boolean;
  /** Whether the chat shows its events in the font of prose, rather than that of code. */
  readonly isProse: boolean;
  /** The source's entries in the form's list of sources. */
  readonly picks: readonly { label: string; description: string; preset?: Partial<Config> }[];
  /** The help of its subcommand of `monitor add` and `monitor watch`, or false if it has none. */
  readonly help: string | false;
  /** In the order in which they are asked for and listed. */
  readonly settings: { readonly [Key in Exclude<keyof Config, 'kind'>]: SettingFor<Config[Key]> };
  /** Replaces the general default instruction. */
  readonly instruction?: string;
  describe(source: Config): string;
  /** Defaults that the form derives from the first answers. */
  guess?(source: Config): Partial<Config>;
}

const FILTER: SettingFor<string | undefined> = {
  type: 'text',
  flag: '--filter <pattern>',
  help: 'only lines that this regular expression matches, in any letter case',
  prompt: 'Only lines that this regular expression matches, in any letter case. Leave it empty for all.',
  placeHolder: 'error|fatal',
  row: { icon: 'filter', name: 'Filter', unset: 'None: every line' },
};

const ENCODING: SettingFor<string | undefined> = {
  type: 'text',
  flag: '--encoding <name>',
  help: 'the encoding of its text, such as utf-16le or windows-1252 (default: utf-8)',
  prompt: 'The encoding of its text, such as utf-16le, windows-1252 or shift_jis. Leave it empty for UTF-8.',
  placeHolder: 'utf-8',
  row: { icon: 'file-binary', name: 'Encoding', unset: 'UTF-8' },
};

export const SOURCES: { readonly [Kind in SourceKind]: SourceDescription<SourceConfigOf<Kind>> } = {
  agmsg: {
    icon: 'mail',
    hasTitles: true,
    isProse: true,
    picks: [{ label: 'agmsg mail', description: 'for one member of a team' }],
    help: 'a team member’s unread agmsg mail',
    instruction: 'Read the mail, and if it needs an answer, reply through agmsg.',
    describe: ({ team, name }) => `agmsg ${team}/${name}`,
    settings: {
      team: {
        type: 'text',
        flag: '--team <team>',
        help: 'the agmsg team',
        prompt: 'Which agmsg team?',
        missing: 'Name the team.',
      },
      name: {
        type: 'text',
        flag: '--name <name>',
        help: 'the member whose mail it is',
        prompt: 'Whose mail?',
        missing: 'Name the member.',
      },
      database: {
        type: 'path',
        flag: '--agmsg-db <file>',
        help: 'the store, if it is not agmsg’s own',
        prompt: 'Which store? Leave it empty for agmsg’s own.',
        placeHolder: 'messages.db',
      },
      markRead: {
        type: 'switch',
        flag: '--mark-read',
        help: 'mark delivered mail as read in agmsg',
        row: { icon: 'mail-read', name: 'Delivered mail' },
        on: 'Is marked as read in agmsg',
        off: 'Stays unread in agmsg',
      },
      replies: {
        type: 'switch',
        flag: '--replies',
        help: 'give new conversations a tool that replies through agmsg',
        row: { icon: 'reply', name: 'Reply tool' },
        on: 'On, for a conversation that has not begun',
        off: 'Off',
      },
    },
  },
  file: {
    icon: 'file-text',
    hasTitles: false,
    isProse: false,
    picks: [{ label: 'A file', description: 'the lines appended to it' }],
    help: 'the lines that are appended to a file',
    describe: ({ path }) => path.split(/[\\/]/).at(-1) ?? path,
    guess: ({ path }) => ({ format: /\.(jsonl|ndjson)$/i.test(path) ? 'jsonl' : 'lines' }),
    settings: {
      path: {
        type: 'path',
        flag: '--path <file>',
        help: 'the file, which need not exist yet; a * in its name stands for a date or a number',
        prompt:
          'Which file? A relative path counts from the project. It need not exist yet, and a * in its name stands for a date.',
        placeHolder: 'logs/server.log',
        missing: 'Give the file’s path.',
      },
      format: {
        type: 'choice',
        flag: '--format <format>',
        help: 'lines (default) or jsonl',
        row: { icon: 'json', name: 'Format' },
        labels: { lines: 'Plain lines', jsonl: 'JSON Lines' },
      },
      filter: FILTER,
      encoding: ENCODING,
    },
  },
  command: {
    icon: 'terminal',
    hasTitles: false,
    isProse: false,
    picks: [{ label: 'A command', description: 'the lines that it prints' }],
    help: 'the lines that a long-running command prints',
    describe: ({ command }) => command.join(' '),
    settings: {
      command: {
        type: 'command',
        prompt: 'Which command? It runs in the project with your rights, and starts again when it ends.',
        placeHolder: 'docker compose logs --follow --tail 0',
      },
      filter: FILTER,
      encoding: ENCODING,
    },
  },
  webhook: {
    icon: 'plug',
    hasTitles: false,
    isProse: false,
    picks: [{ label: 'A webhook', description: 'posts from programs on this machine, or from GitHub' }],
    help: 'what programs on this machine, or GitHub, post to a port',
    describe: ({ port }) => `Webhook on port ${port}`,
    settings: {
      port: {
        type: 'number',
        flag: '--port <n>',
        help: 'the port on 127.0.0.1',
        prompt: 'On which port of 127.0.0.1 should it listen?',
        initial: 8765,
        max: 65_535,
      },
      github: {
        type: 'text',
        flag: '--github <rule>',
        help: 'only these GitHub events, such as "issues.labeled label=codex" or "workflow_run conclusion=failure branch=main"',
        prompt:
          'Which GitHub events count? Name events, and any of branch=, conclusion=, label=, repository=, sender= and workflow=. Leave it empty for all.',
        placeHolder: 'issues.labeled label=codex',
        row: { icon: 'github', name: 'GitHub events', unset: 'All, except from forks and outsiders' },
      },
      encoding: ENCODING,
    },
  },
  editor: {
    icon: 'warning',
    hasTitles: true,
    isProse: false,
    picks: [
      { label: 'A failed task', description: 'in this window', preset: { on: 'taskFailed' } },
      { label: 'New errors', description: 'in Problems, in saved files', preset: { on: 'newErrors' } },
    ],
    help: false,
    instruction: 'Find the cause, and fix it.',
    describe: ({ on }) => (on === 'taskFailed' ? 'Failed tasks' : 'New errors in Problems'),
    settings: { on: { type: 'preset' } },
  },
};

export const SOURCE_KINDS = Object.keys(SOURCES) as SourceKind[];

/** Pass its methods only a configuration of the same kind. */
export function sourceDescription(kind: SourceKind): SourceDescription<SourceConfig> {
  return SOURCES[kind];
}

export function sourceSettings(kind: SourceKind): [key: string, setting: SourceSetting][] {
  return Object.entries<SourceSetting>(SOURCES[kind].settings);
}

/** Also the default name of a new monitor. */
export function describeSource(source: SourceConfig): string {
  return sourceDescription(source.kind).describe(source);
}

/** For events that go to an existing conversation. A monitor that starts jobs needs the user's own instruction. */
export function defaultInstruction({ kind }: SourceConfig): string {
  return SOURCES[kind].instruction ?? 'Tell me briefly what happened, and whether it needs my attention.';
}
