import type { Services } from '../../../services/create-services';
import { joinWords, splitWords } from '../../../services/platform/process/quoting';
import {
  describeSource,
  SOURCE_KINDS,
  sourceDescription,
  SOURCES,
  sourceSettings,
  type SourceConfig,
} from '../../../shared/monitor-sources';
import type { SourceSetting } from '../../../shared/source-settings';
import { escapeIcons } from '../../ui/escape';
import { stripQuotes } from '../../ui/typed-path';
import { ifSet, required, type PickItem, type Wizard, type WizardField } from '../../ui/wizard';

/** A source whose settings may still be incomplete. */
type Draft = Pick<SourceConfig, 'kind'> & Readonly<Record<string, unknown>>;
type Answer = Promise<SourceConfig | undefined>;

const SHELL_OPERATOR = /^(\|\|?|&&?|;|\d?>>?(&\d)?|<)$/;

/** The form's questions about a source, which follow from its settings. */
export class SourceQuestions {
  constructor(
    private readonly ask: Wizard,
    private readonly agmsg: Services['agmsg'],
  ) {}

  /** If the user picks the same kind of source again, the answers are prefilled from `current`. */
  source(current?: SourceConfig): Answer {
    const choices = SOURCE_KINDS.flatMap((kind) =>
      SOURCES[kind].picks.map(({ label, description, preset }): PickItem<SourceConfig> => {
        const draft = { ...(current?.kind === kind && current), ...preset, kind };
        const choose = (): Answer => (kind === 'agmsg' ? this.pickMember(draft) : this.complete(draft));
        return { label: `$(${SOURCES[kind].icon}) ${label}`, description, choose };
      }),
    );
    return this.ask.pick('What should wake Codex?', choices);
  }

  fields(source: SourceConfig): WizardField<SourceConfig>[] {
    const value = source.kind === 'file' ? source.path : describeSource(source);
    const draft: Draft = source;
    const rows = sourceSettings(source.kind).flatMap(([key, setting]) => {
      if (!('row' in setting) || !setting.row) return [];
      const change = async (): Answer =>
        ifSet(await this.askSetting(setting, draft[key]), ({ value }) => ({ ...source, [key]: value }));
      return { ...setting.row, value: describeValue(setting, draft[key]), change };
    });
    const { icon } = SOURCES[source.kind];
    return [{ icon, name: 'Source', value, change: () => this.source(source) }, ...rows];
  }

  private pickMember(draft: Draft): Answer {
    const members = this.agmsg.teams().flatMap((team) =>
      this.agmsg.teamMembers(team).map((name): PickItem<SourceConfig> => ({
        label: `$(account) ${escapeIcons(name)}`,
        description: escapeIcons(team),
        choose: () => ({ ...draft, kind: 'agmsg', team, name, database: undefined }),
      })),
    );
    if (members.length === 0) return this.complete(draft);
    const other = { label: '$(database) Another member or store…', choose: () => this.complete(draft) };
    return this.ask.pick('Whose mail?', [...members, other]);
  }

  /** Asks for each setting that has no row in the final list. */
  private async complete(draft: Draft): Answer {
    const answers = { ...draft } as Record<string, unknown>;
    const defaults: Record<string, unknown> = {};
    for (const [key, setting] of sourceSettings(draft.kind)) {
      if (setting.type === 'choice') defaults[key] = Object.keys(setting.labels)[0];
      if ('row' in setting) continue;
      const answer = await this.askSetting(setting, draft[key]);
      if (!answer) return undefined;
      answers[key] = answer.value;
    }
    const source = answers as SourceConfig;
    return { ...defaults, ...sourceDescription(source.kind).guess?.(source), ...source };
  }

  /** Undefined if the user cancels. The value is wrapped, since an optional setting can be cleared. */
  private async askSetting(setting: SourceSetting, old: unknown): Promise<{ value: unknown } | undefined> {
    switch (setting.type) {
      case 'text':
      case 'path': {
        const { type, prompt, placeHolder, missing } = setting;
        const value = old as string | undefined;
        const typed = await this.ask.text({ prompt, placeHolder, value, validate: ifSet(missing, required) });
        const text = type === 'path' ? ifSet(typed, stripQuotes) : typed;
        return ifSet(text, () => ({ value: missing ? text : text || undefined }));
      }
      case 'command': {
        const { prompt, placeHolder } = setting;
        const value = ifSet(old as string[] | undefined, joinWords);
        const typed = await this.ask.text({ prompt, placeHolder, value, validate: commandProblem });
        return ifSet(typed, (text) => ({ value: splitWords(text) }));
      }
      case 'number': {
        const { prompt, initial, max } = setting;
        const number = await this.ask.wholeNumber(prompt, Number(old ?? initial), 1, max);
        return ifSet(number, (value) => ({ value }));
      }
      case 'choice': {
        const values = Object.keys(setting.labels);
        return { value: values[(values.indexOf(String(old)) + 1) % values.length] };
      }
      case 'switch':
        return { value: !old };
      case 'preset':
        return { value: old };
    }
  }
}

function describeValue(setting: SourceSetting, value: unknown): string {
  if (setting.type === 'switch') return value ? setting.on : setting.off;
  if (setting.type === 'choice') return setting.labels[String(value)] ?? '';
  return typeof value === 'string' ? value : (('row' in setting ? setting.row?.unset : undefined) ?? '');
}

function commandProblem(text: string): string | undefined {
  const unquotedWords = text.replace(/"[^"]*"|'[^']*'/g, '_').split(/\s+/);
  const operator = unquotedWords.find((word) => SHELL_OPERATOR.test(word));
  if (operator) return `No shell reads this, so ${operator} has no meaning. Call one, as in sh -c "a | b".`;
  return text === '' ? 'Give the command.' : undefined;
}
