import type { Database } from '../../platform/database/database';

/**
 * Codex keeps the prompt that a thread began with, so once rules are turned off, a conversation that had them must be
 * given the model's base prompt explicitly. This stores those conversations and the base prompts.
 */
export class PromptStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  hadRules(conversationId: string): boolean {
    const sql = 'SELECT 1 FROM ruled_conversations WHERE home = ? AND conversation_id = ?';
    return this.database.prepare(sql).get(this.home, conversationId) !== undefined;
  }

  recordRulesUsed(conversationId: string): void {
    const sql = 'INSERT OR IGNORE INTO ruled_conversations (home, conversation_id) VALUES (?, ?)';
    this.database.prepare(sql).run(this.home, conversationId);
  }

  savedPrompt(model: string): string | undefined {
    const sql = 'SELECT prompt FROM model_prompts WHERE home = ? AND model = ?';
    return this.database.prepare<[string, string], string>(sql).pluck().get(this.home, model);
  }

  savePrompts(prompts: ReadonlyMap<string, string>): void {
    const sql = 'INSERT OR REPLACE INTO model_prompts (home, model, prompt) VALUES (?, ?, ?)';
    const write = this.database.prepare(sql);
    this.database.atomically(() => prompts.forEach((prompt, model) => write.run(this.home, model, prompt)));
  }
}
