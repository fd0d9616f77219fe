import type { Services } from '../../../services/create-services';
import { joinWords, splitWords } from '../../../services/platform/process/quoting';
import { describeSource, SOURCE_ICONS } from '../../../shared/monitor-text';
import type { SourceConfig } from '../../../shared/monitors';
import { escapeIcons } from '../../ui/escape';
import { stripQuotes } from '../../ui/typed-path';
import { ifSet, required, type PickItem, type Wizard, type WizardField } from '../../ui/wizard';

type SourceOf<Kind> = Extract<SourceConfig, { kind: Kind }>;
type Answer = Promise<SourceConfig | undefined>;

const DEFAULT_PORT = 8765;
const SHELL_OPERATOR = /^(\|\|?|&&?|;|\d?>>?(&\d)?|<)$/;

export class SourceQuestions {
  constructor(
    private readonly ask: Wizard,
    private readonly agmsg: Services['agmsg'],
  ) {}

  /** If the user picks the same kind of source again, the answers are prefilled from `current`. */
  source(current?: SourceConfig): Answer {
    const choice = (
      kind: SourceConfig['kind'],
      label: string,
      description: string,
      choose: PickItem<SourceConfig>['choose'],
    ): PickItem<SourceConfig> => ({
      label: `$(${SOURCE_ICONS[kind]}) ${label}`,
      description,
      choose,
    });
    return this.ask.pick('What should wake Codex?', [
      choice('agmsg', 'agmsg mail', 'for one member of a team', () =>
        this.mail(current?.kind === 'agmsg' ? current : {}),
      ),
      choice('file', 'A file', 'the lines appended to it', () =>
        this.file(current?.kind === 'file' ? current : {}),
      ),
      choice('command', 'A command', 'the lines that it prints', () =>
        this.command(current?.kind === 'command' ? current : {}),
      ),
      choice('webhook', 'A webhook', 'posts from programs on this machine', () =>
        this.webhook(current?.kind === 'webhook' ? current : {}),
      ),
      choice('editor', 'A failed task', 'in this window', () => ({
        kind: 'editor',
        on: 'taskFailed',
      })),
      choice('editor', 'New errors', 'in Problems, in saved files', () => ({
        kind: 'editor',
        on: 'newErrors',
      })),
    ]);
  }

  fields(source: SourceConfig): WizardField<SourceConfig>[] {
    const value = source.kind === 'file' ? source.path : describeSource(source);
    const sourceField = {
      icon: SOURCE_ICONS[source.kind],
      name: 'Source',
      value,
      change: () => this.source(source),
    };
    if (source.kind === 'agmsg') return [sourceField, ...mailFields(source)];
    if (source.kind === 'command') return [sourceField, this.filterField(source), this.encodingField(source)];
    if (source.kind === 'webhook') return [sourceField, this.encodingField(source)];
    if (source.kind !== 'file') return [sourceField];
    const isJson = source.format === 'jsonl';
    const format: WizardField<SourceConfig> = {
      icon: 'json',
      name: 'Format',
      value: isJson ? 'JSON Lines' : 'Plain lines',
      change: () => ({ ...source, format: isJson ? 'lines' : 'jsonl' }),
    };
    return [sourceField, format, this.filterField(source), this.encodingField(source)];
  }

  private mail(current: Partial<SourceOf<'agmsg'>>): Answer {
    const members = this.agmsg.teams().flatMap((team) =>
      this.agmsg.teamMembers(team).map((name): PickItem<SourceConfig> => ({
        label: `$(account) ${escapeIcons(name)}`,
        description: escapeIcons(team),
        choose: () => ({ ...current, kind: 'agmsg', team, name, database: undefined }),
      })),
    );
    if (members.length === 0) return this.otherMail(current);
    const other = { label: '$(database) Another member or store…', choose: () => this.otherMail(current) };
    return this.ask.pick('Whose mail?', [...members, other]);
  }

  private async otherMail(current: Partial<SourceOf<'agmsg'>>): Answer {
    const { ask } = this;
    const team = await ask.text({
      prompt: 'Which agmsg team?',
      value: current.team,
      validate: required('Name the team.'),
    });
    if (team === undefined) return undefined;
    const name = await ask.text({
      prompt: 'Whose mail?',
      value: current.name,
      validate: required('Name the member.'),
    });
    if (name === undefined) return undefined;
    const store = await ask.text({
      prompt: 'Which store? Leave it empty for agmsg’s own.',
      placeHolder: 'messages.db',
      value: current.database,
    });
    return ifSet(store, (path) => ({
      ...current,
      kind: 'agmsg',
      team,
      name,
      database: stripQuotes(path) || undefined,
    }));
  }

  private async file(current: Partial<SourceOf<'file'>>): Answer {
    const typed = await this.ask.text({
      prompt:
        'Which file? A relative path counts from the project. It need not exist yet, and a * in its name stands for a date.',
      placeHolder: 'logs/server.log',
      value: current.path,
      validate: required('Give the file’s path.'),
    });
    return ifSet(ifSet(typed, stripQuotes), (path) => {
      const format = /\.(jsonl|ndjson)$/i.test(path) ? 'jsonl' : 'lines';
      return { format, ...current, kind: 'file', path };
    });
  }

  private async command(current: Partial<SourceOf<'command'>>): Answer {
    const typed = await this.ask.text({
      prompt: 'Which command? It runs in the project with your rights, and starts again when it ends.',
      placeHolder: 'docker compose logs --follow --tail 0',
      value: current.command && joinWords(current.command),
      validate(text) {
        const unquotedWords = text.replace(/"[^"]*"|'[^']*'/g, '_').split(/\s+/);
        const operator = unquotedWords.find((word) => SHELL_OPERATOR.test(word));
        if (operator)
          return `No shell reads this, so ${operator} has no meaning. Call one, as in sh -c "a | b".`;
        return text === '' ? 'Give the command.' : undefined;
      },
    });
    return ifSet(typed, (text) => ({ ...current, kind: 'command', command: splitWords(text) }));
  }

  private async webhook(current: Partial<SourceOf<'webhook'>>): Answer {
    const port = await this.ask.wholeNumber(
      'On which port of 127.0.0.1 should it listen?',
      current.port ?? DEFAULT_PORT,
      1,
      65_535,
    );
    return ifSet(port, (port) => ({ ...current, kind: 'webhook', port }));
  }

  private encodingField(source: SourceOf<'file' | 'command' | 'webhook'>): WizardField<SourceConfig> {
    const question = {
      prompt:
        'The encoding of its text, such as utf-16le, windows-1252 or shift_jis. Leave it empty for UTF-8.',
      placeHolder: 'utf-8',
      value: source.encoding,
    };
    return {
      icon: 'file-binary',
      name: 'Encoding',
      value: source.encoding ?? 'UTF-8',
      change: async () =>
        ifSet(await this.ask.text(question), (text) => ({ ...source, encoding: text || undefined })),
    };
  }

  private filterField(source: SourceOf<'file' | 'command'>): WizardField<SourceConfig> {
    const question = {
      prompt: 'Only lines that this regular expression matches, in any letter case. Leave it empty for all.',
      placeHolder: 'error|fatal',
      value: source.filter,
    };
    return {
      icon: 'filter',
      name: 'Filter',
      value: source.filter ?? 'None: every line',
      change: async () =>
        ifSet(await this.ask.text(question), (text) => ({ ...source, filter: text || undefined })),
    };
  }
}

function mailFields(source: SourceOf<'agmsg'>): WizardField<SourceConfig>[] {
  const { markRead, replies } = source;
  return [
    {
      icon: 'mail-read',
      name: 'Delivered mail',
      value: markRead ? 'Is marked as read in agmsg' : 'Stays unread in agmsg',
      change: () => ({ ...source, markRead: !markRead }),
    },
    {
      icon: 'reply',
      name: 'Reply tool',
      value: replies ? 'On, for a conversation that has not begun' : 'Off',
      change: () => ({ ...source, replies: !replies }),
    },
  ];
}
