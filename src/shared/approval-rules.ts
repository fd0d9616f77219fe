import { escapeHiddenCharacters } from './hidden-characters';

/** The requests that a rule answers. `grants` are an approval's, and without any a command leaves the sandbox. */
export type RulePattern =
  | { readonly kind: 'prefix'; readonly words: readonly string[]; readonly grants: readonly string[] }
  | { readonly kind: 'exact'; readonly command: string; readonly grants: readonly string[] }
  | { readonly kind: 'host'; readonly host: string; readonly protocol: string };

/** Where a rule holds. It reaches work that is trusted less only if the person saved it in such work. */
export interface RuleScope {
  /** A real path. The project's worktrees count as the project. */
  readonly project: string;
  readonly forEvents: boolean;
  readonly forReadOnly: boolean;
}

/** A person's standing answer to approvals. */
export type ApprovalRule = RulePattern & RuleScope;

/** `id` is a digest of the rule, so it never names another. */
export type SavedRule = ApprovalRule & { readonly id: string };

const LEADS = { prefix: 'Commands that start with', exact: 'Exactly this command', host: 'Connections to' };

/** A rule for people to read. Each part is one line, with hidden characters escaped. */
export function describeRule(
  rule: ApprovalRule,
  project = rule.project,
): Record<'lead' | 'pattern' | 'access' | 'scope', string> {
  const also = [rule.forEvents && 'in work that an event starts', rule.forReadOnly && 'under Read only'];
  const scope = `In ${project} and its worktrees${also.map((text) => (text ? `, also ${text}` : '')).join('')}.`;
  return {
    lead: LEADS[rule.kind],
    pattern: asOneLine(patternText(rule)),
    access: asOneLine(accessText(rule)),
    scope: asOneLine(scope),
  };
}

function patternText(rule: RulePattern): string {
  if (rule.kind === 'host') return `${rule.protocol}://${rule.host}`;
  if (rule.kind === 'exact') return rule.command;
  return rule.words.map((word) => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function accessText(rule: RulePattern): string {
  if (rule.kind === 'host') return 'Any command may connect without asking.';
  const subject = rule.kind === 'exact' ? 'It runs' : 'They run';
  if (rule.grants.length === 0) return `${subject} outside the sandbox without asking.`;
  return `${subject} without asking, with this access: ${rule.grants.join('; ')}.`;
}

function asOneLine(text: string): string {
  return escapeHiddenCharacters(text).replaceAll('\n', '\\n');
}
