import { createHash } from 'node:crypto';
import type { ApprovalRule, RuleScope, SavedRule } from '../../../shared/approval-rules';
import type { Database } from '../../platform/database/database';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { Peers } from '../../platform/peers/peers';

/** What "Always Allow" has saved. Nothing is cached, so a rule begins and ends in every process at once. */
export class ApprovalRules {
  private readonly added = new Emitter<void>();

  /** Fires when any process has saved a rule. */
  readonly onAdded = this.added.event;

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
  ) {
    peers.on('approvalRuleAdded', () => this.added.fire());
  }

  /** Oldest first. */
  list(): SavedRule[] {
    return this.database.selectJson('SELECT body FROM approval_rules ORDER BY rowid');
  }

  holdingIn({ project, forEvents, forReadOnly }: RuleScope): SavedRule[] {
    return this.list().filter(
      (rule) =>
        rule.project === project && (rule.forEvents || !forEvents) && (rule.forReadOnly || !forReadOnly),
    );
  }

  add(rule: ApprovalRule): void {
    const id = createHash('sha256').update(JSON.stringify(rule)).digest('hex').slice(0, 10);
    const sql = 'INSERT OR IGNORE INTO approval_rules (id, body) VALUES (?, ?)';
    this.database.prepare(sql).run(id, JSON.stringify({ id, ...rule }));
    this.added.fire();
    this.peers.broadcast({ type: 'approvalRuleAdded' });
  }

  remove(id: string): SavedRule {
    const rule = this.list().find((each) => each.id === id);
    if (!rule)
      throw new InputError(`There is no rule with the id ${id}. "wheelhouse rules list" shows them.`);
    this.database.prepare('DELETE FROM approval_rules WHERE id = ?').run(id);
    return rule;
  }
}
