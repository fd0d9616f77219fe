import { messageOf } from '../../../shared/errors';
import { InputError } from '../../platform/input-error';
import {
  readPromptCatalog,
  readPromptConfig,
  type AccountServer,
  type Connection,
  type PromptCatalog,
} from '../protocol';
import type { Codex } from '../setup';
import { activeRules, applyRules, unmatchedFilters, type RuleSettings } from './apply-rules';
import type { PromptStore } from './prompt-store';

export interface PromptPreview {
  readonly own: string;
  readonly result: string;
  /** Filters that remove nothing from this prompt. */
  readonly unmatched: readonly string[];
}

export interface TurnPrompt {
  /** Absent when Codex should use its default prompt. */
  readonly instructions?: string;
  readonly warning?: string;
}

/** Builds the system prompt that a thread is loaded with, by applying the user's filters and injections. */
export class PromptRules {
  private readonly catalogs = new WeakMap<Connection, PromptCatalog>();

  constructor(
    private readonly store: PromptStore,
    private readonly settings: () => RuleSettings,
    private readonly codex: Pick<Codex, 'launch' | 'server'>,
  ) {}

  /** The prompt for the next turn. Sends Codex no request unless the conversation has, or once had, rules. */
  async promptFor(
    id: string,
    folder: string,
    model: string | undefined,
    accountServer: AccountServer,
  ): Promise<TurnPrompt> {
    const modelOf = async (): Promise<string> =>
      model ?? (await accountServer.models.cached()).defaultModel ?? '';
    try {
      const rules = activeRules(this.settings());
      if (rules.filters.length + rules.injections.length > 0) {
        const own = await this.basePrompt(await accountServer.server.connection(), await modelOf(), folder);
        this.store.recordRulesUsed(id);
        return { instructions: applyRules(own, rules) };
      }
      if (!this.store.hadRules(id)) return {};
      return { instructions: await this.originalPrompt(accountServer, await modelOf(), folder) };
    } catch (error) {
      return { warning: `The prompt rules could not be applied. ${messageOf(error)}` };
    }
  }

  /** If filters and injections are both off, previews what turning them on would do. */
  async preview(model: string, folder?: string): Promise<PromptPreview> {
    const settings = this.settings();
    const isOn = settings.filterEnabled || settings.injectionEnabled;
    const rules = activeRules(isOn ? settings : { ...settings, filterEnabled: true, injectionEnabled: true });
    const own = await this.basePrompt(await this.codex.server.connection(), model, folder);
    return { own, result: applyRules(own, rules), unmatched: unmatchedFilters(own, rules) };
  }

  private async originalPrompt(accountServer: AccountServer, model: string, folder: string): Promise<string> {
    const connection = await accountServer.server.connection();
    const { prompt } = await readPromptConfig(connection, folder);
    return prompt ?? this.store.savedPrompt(model) ?? this.basePrompt(connection, model, folder);
  }

  private async basePrompt(connection: Connection, model: string, folder?: string): Promise<string> {
    const { prompt, catalogFile } = await readPromptConfig(connection, folder);
    const own = prompt ?? (await this.loadCatalog(connection, catalogFile)).get(model);
    if (own) return own;
    throw new InputError(
      `Codex does not list the prompt of ${model}. Set model_instructions_file in its configuration to give it one.`,
    );
  }

  private async loadCatalog(connection: Connection, file?: string): Promise<PromptCatalog> {
    const known = this.catalogs.get(connection);
    if (known) return known;
    const catalog = await readPromptCatalog(await this.codex.launch(), file);
    this.catalogs.set(connection, catalog);
    this.store.savePrompts(catalog);
    return catalog;
  }
}
