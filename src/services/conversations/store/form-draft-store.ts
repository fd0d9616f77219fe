import type { FormDraft, FormKey, FormKind } from '../../../shared/form-drafts';
import type { Database } from '../../platform/database/database';

const OURS = 'home = @home AND conversation_id = @conversationId';

/** The unsubmitted forms of one conversation. */
export class FormDraftStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
    private readonly conversationId: string,
  ) {}

  all(): Map<FormKey, FormDraft> {
    const sql = `SELECT key, body FROM form_drafts WHERE ${OURS}`;
    const rows = this.database.prepare<object, [FormKey, string]>(sql).raw().all(this.scope());
    return new Map(rows.map(([key, body]) => [key, JSON.parse(body) as FormDraft]));
  }

  get(key: FormKey): FormDraft | undefined {
    return this.all().get(key);
  }

  /** The ids of the messages, turns or prompts that have a form open. */
  subjects(kind: FormKind): string[] {
    const sql = `SELECT key FROM form_drafts WHERE ${OURS}`;
    const keys = this.database.prepare<object, string>(sql).pluck().all(this.scope());
    return keys.filter((key) => key.startsWith(`${kind}:`)).map((key) => key.slice(kind.length + 1));
  }

  set(key: FormKey, draft: FormDraft): void {
    const sql = 'INSERT OR REPLACE INTO form_drafts VALUES (@home, @conversationId, @key, @body)';
    this.database.prepare(sql).run({ ...this.scope(), key, body: JSON.stringify(draft) });
  }

  remove(key: FormKey): void {
    this.database
      .prepare(`DELETE FROM form_drafts WHERE ${OURS} AND key = @key`)
      .run({ ...this.scope(), key });
  }

  private scope(): object {
    return { home: this.home, conversationId: this.conversationId };
  }
}
