import type { ApprovalRule } from './approval-rules';
import type { FileEdit } from './transcript';

/** `acceptAlways` also saves the prompt's `rule`. `cancel` declines and also stops the turn. */
export type Decision = 'accept' | 'acceptForSession' | 'acceptAlways' | 'decline' | 'cancel';

/** What work that nobody attends does when Codex asks a person. */
export const ON_APPROVAL = ['stop', 'wait', 'decline'] as const;
export type OnApproval = (typeof ON_APPROVAL)[number];

interface Approval {
  readonly id: string;
  /** Why Codex asks, in its own words. */
  readonly reason?: string;
  readonly decisions: readonly Decision[];
  /** The access that approving grants, one line each. */
  readonly grants: readonly string[];
}

export interface CommandApproval extends Approval {
  readonly kind: 'command';
  readonly command: string;
  readonly folder?: string;
  /** What `acceptAlways` would save. */
  readonly rule?: ApprovalRule;
}

export interface FileChangeApproval extends Approval {
  readonly kind: 'fileChange';
  readonly edits: readonly FileEdit[];
}

export interface PermissionsApproval extends Approval {
  readonly kind: 'permissions';
}

export interface Question {
  readonly id: string;
  readonly header: string;
  readonly text: string;
  /** The user can type an answer if there are no options, or if `allowsOther` is set. */
  readonly options: readonly { readonly label: string; readonly description: string }[];
  readonly allowsOther: boolean;
  readonly secret: boolean;
}

export interface QuestionsPrompt {
  readonly kind: 'questions';
  readonly id: string;
  readonly questions: readonly Question[];
}

export type FieldValue = string | number | boolean | readonly string[];

export interface FormField {
  readonly name: string;
  readonly type: 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices';
  readonly label: string;
  readonly description?: string;
  readonly required: boolean;
  readonly initial?: FieldValue;
  readonly options: readonly { readonly value: string; readonly label: string }[];
  /** Bounds on a number's value, a text's length or the count of choices. */
  readonly min?: number;
  readonly max?: number;
}

/** An MCP server asks for a confirmation (no fields), a form, or a visit to a page. */
export interface ElicitationPrompt {
  readonly kind: 'elicitation';
  readonly id: string;
  readonly server: string;
  readonly message: string;
  readonly fields: readonly FormField[];
  readonly url?: string;
  /** The arguments of the call that is to be approved, as indented JSON. */
  readonly input?: string;
}

/** A request from Codex that waits for a person's answer. */
export type Prompt = (
  CommandApproval | FileChangeApproval | PermissionsApproval | QuestionsPrompt | ElicitationPrompt
) & {
  /** When it began to wait, in epoch milliseconds. */
  readonly at?: number;
};

/** A prompt that a living process waits to have answered. */
export interface PendingApproval {
  /** What a person types. See `approvalId`. */
  readonly id: string;
  readonly conversationId: string;
  readonly folder: string;
  /** The conversation's title. */
  readonly title: string;
  /** An event has started a turn of the conversation, so the title may quote it. */
  readonly isFromEvent?: boolean;
  /** The conversation is in another Codex home, so this process can answer but cannot open it. */
  readonly isInOtherHome?: boolean;
  readonly prompt: Prompt;
  /** Epoch milliseconds. */
  readonly at: number;
}

/** The random end of the prompt's UUID. Unlike a counter or a unique prefix, it never passes to a later prompt. */
export function approvalId({ id }: Pick<Prompt, 'id'>): string {
  return id.slice(-10);
}

export type Answer =
  /** For the three approvals; `decline` also refuses questions and elicitations. */
  | { readonly kind: 'decision'; readonly decision: Decision }
  /** Keyed by question id or field name. */
  | { readonly kind: 'values'; readonly values: Readonly<Record<string, FieldValue>> };
