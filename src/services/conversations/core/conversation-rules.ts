import { dirname } from 'node:path';
import type { ApprovalRule, RuleScope, SavedRule } from '../../../shared/approval-rules';
import type { Prompt } from '../../../shared/prompts';
import type { RuleRequest } from '../../codex/protocol';
import { isInside, realPathOrSelf } from '../../platform/files/paths';
import type { ApprovalRules } from '../store/approval-rules';
import type { Projects } from '../store/projects';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ThreadOwnership } from './thread-ownership';

export interface RuleServices {
  readonly approvalRules: ApprovalRules;
  readonly projects: Projects;
  readonly maskSecrets: (text: string) => string;
}

interface Request {
  readonly prompt: Prompt;
  readonly ruleRequest?: RuleRequest;
}

/** Decides which rules hold for an approval in one conversation, and which one to offer. */
export class ConversationRules {
  readonly saved: ApprovalRules;

  constructor(
    private readonly stored: StoredConversation,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly services: RuleServices,
  ) {
    this.saved = services.approvalRules;
  }

  /** Empty if a person must answer. */
  allowing({ prompt, ruleRequest }: Request): SavedRule[] {
    const scope = ruleRequest && this.scopeOf(prompt);
    return scope ? ruleRequest.coveredBy(this.saved.holdingIn(scope)) : [];
  }

  /** None that holds a secret, since a rule is stored for good. */
  proposalFor({ prompt, ruleRequest }: Request): ApprovalRule | undefined {
    const scope = ruleRequest && this.scopeOf(prompt);
    if (!scope) return undefined;
    const { proposal } = ruleRequest;
    const text = Object.values(proposal).flat().join(' ');
    return this.services.maskSecrets(text) === text ? { ...proposal, ...scope } : undefined;
  }

  /** Nothing for a command that is to run outside the conversation's folder: the same words do other things there. */
  private scopeOf(prompt: Prompt): RuleScope | undefined {
    const { folder, variables } = this.stored.read();
    if (prompt.kind !== 'command') return undefined;
    if (!isInside(realPathOrSelf(folder), realPathOrSelf(prompt.folder ?? folder))) return undefined;
    const { turn } = this.stored.outbox.payloadOf(this.transcript.lastMessageId ?? '') ?? {};
    return {
      project: realPathOrSelf(this.projectOf(folder)),
      forEvents: variables !== undefined,
      forReadOnly: turn?.access === 'read-only' || (this.ownership.thread?.isReadOnly ?? true),
    };
  }

  /** A parallel task's worktree can be made from another worktree. Scratch folders count as one project. */
  private projectOf(folder: string): string {
    const { projects } = this.services;
    if (projects.nameOf(folder) === undefined) return dirname(folder);
    const origin = projects.worktreeOf(folder)?.origin;
    return origin === undefined ? folder : this.projectOf(origin);
  }
}
