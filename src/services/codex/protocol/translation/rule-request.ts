// Codex's own way to save a proposed rule is of no use here. Under a profile with deny rules, as ours have, it runs a
// command that such a rule allows inside the sandbox, where it fails unasked. So we keep the rules, and answer `accept`.
import type { RulePattern } from '../../../../shared/approval-rules';
import type { v2 } from '../generated';
import { literalCommands, unwrapShell } from './shell-command';

/** An approval that a rule may answer. */
export interface RuleRequest {
  /** Always covers this request. */
  readonly proposal: RulePattern;
  /** Those of the rules that together allow all of the request. Empty if they do not. */
  coveredBy<Rule extends RulePattern>(rules: readonly Rule[]): Rule[];
}

type Params = Pick<
  v2.CommandExecutionRequestApprovalParams,
  | 'kind'
  | 'command'
  | 'networkApprovalContext'
  | 'proposedExecpolicyAmendment'
  | 'proposedNetworkPolicyAmendments'
>;

/** Nothing where Codex proposes no rule, as for a command that one of its own rules says to ask about each time. */
export function toRuleRequest(params: Params, grants: readonly string[]): RuleRequest | undefined {
  const { kind, command, networkApprovalContext: network, proposedExecpolicyAmendment: words } = params;
  if (network) {
    const isProposed = params.proposedNetworkPolicyAmendments?.some(({ action }) => action === 'allow');
    return isProposed && grants.length === 0 ? hostRequest(network) : undefined;
  }
  // A later request could leave a denial out, and so get more by asking for less.
  if (kind !== 'command' || !command || !words?.length || grants.some((grant) => grant.startsWith('Deny ')))
    return undefined;
  return commandRequest(command, words, grants);
}

function hostRequest({ host, protocol }: v2.NetworkApprovalContext): RuleRequest {
  return {
    proposal: { kind: 'host', host, protocol },
    coveredBy: (rules) =>
      rules.filter((rule) => rule.kind === 'host' && rule.host === host && rule.protocol === protocol),
  };
}

function commandRequest(
  commandLine: string,
  words: readonly string[],
  grants: readonly string[],
): RuleRequest {
  const command = unwrapShell(commandLine);
  const parts = literalCommands(commandLine) ?? [];
  function coveredBy<Rule extends RulePattern>(rules: readonly Rule[]): Rule[] {
    const usable = rules.filter((rule) => rule.kind !== 'host' && isWithin(grants, rule.grants));
    const exact = usable.find((rule) => rule.kind === 'exact' && rule.command === command);
    if (exact) return [exact];
    const found = parts.map((part) =>
      usable.find(
        (rule) => rule.kind === 'prefix' && rule.words.every((word, index) => word === part[index]),
      ),
    );
    return found.every((rule) => rule !== undefined) ? [...new Set(found)] : [];
  }
  const prefix: RulePattern = { kind: 'prefix', words, grants };
  // Of several commands Codex may propose only the first, which would leave the same request to be asked again.
  return {
    proposal: coveredBy([prefix]).length > 0 ? prefix : { kind: 'exact', command, grants },
    coveredBy,
  };
}

/** Leaving the sandbox and named access are different rights: only the second can include the network. */
function isWithin(asked: readonly string[], allowed: readonly string[]): boolean {
  return asked.length === 0 ? allowed.length === 0 : asked.every((grant) => allowed.includes(grant));
}
