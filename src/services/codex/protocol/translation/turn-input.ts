// A message and its settings, as the parameters of a turn.

import { randomUUID } from 'node:crypto';
import { capturedTexts, type Attachment } from '../../../../shared/attachments';
import type { TurnSettings } from '../../../../shared/conversation';
import type { v2 } from '../generated';
import { attachmentToInput } from '../requests/mentions';
import { FAST_TIER } from '../requests/models';

/** The size limit of one context entry. Codex silently cuts the middle out of an entry over about 40,000 bytes. */
export const MAX_CONTEXT_BYTES = 36_000;

export interface TurnMessage {
  /** Comes back on the user item, live and in history. Codex does not de-duplicate on it. */
  readonly clientId: string;
  readonly texts: readonly string[];
  /** Our own notes to the model. They are not part of the user's text, and history does not show them. */
  readonly notes: readonly string[];
  /** Text from an external source. The model is told not to trust it, and history does not show it. */
  readonly untrusted?: string;
  /** Text from other conversations, also sent as untrusted. Each must fit in `MAX_CONTEXT_BYTES`. */
  readonly references?: readonly string[];
  /** `texts` already includes a description of each attachment. */
  readonly attachments?: readonly Attachment[];
  readonly outputSchema?: object;
}

type TurnContent = Pick<v2.TurnStartParams, 'input' | 'clientUserMessageId' | 'additionalContext'>;
type ModelChoice = Pick<v2.TurnStartParams, 'model' | 'effort' | 'serviceTier' | 'collaborationMode'>;

export function toTurnContent(message: TurnMessage): TurnContent {
  const texts = message.texts.map((text): v2.UserInput => ({ type: 'text', text, text_elements: [] }));
  return {
    input: [...texts, ...(message.attachments ?? []).flatMap(attachmentToInput)],
    clientUserMessageId: message.clientId,
    additionalContext: toContext(message),
  };
}

export function toModelChoice({ model, effort, fast, plan }: TurnSettings): ModelChoice {
  const serviceTier = fast === undefined ? undefined : fast ? FAST_TIER : null;
  return { model, effort, serviceTier, collaborationMode: toMode(plan, model, effort) };
}

/** A thread keeps its mode, even across a resume, so leaving plan mode must be explicit. */
function toMode(plan?: boolean, model?: string, effort?: string): v2.TurnStartParams['collaborationMode'] {
  if (plan === undefined || model === undefined) return undefined;
  const settings = { model, reasoning_effort: effort ?? null, developer_instructions: null };
  return { mode: plan ? 'plan' : 'default', settings };
}

function toContext(message: TurnMessage): TurnContent['additionalContext'] {
  const { notes, untrusted = '', references = [], attachments = [] } = message;
  // Use unique keys: Codex skips a key that it has seen, even if the message that carried it was lost.
  const suffix = randomUUID().slice(0, 8);
  const context: Record<string, v2.AdditionalContextEntry> = {};
  const add = (key: string, kind: v2.AdditionalContextEntry['kind'], text: string): void =>
    splitIntoPieces(text).forEach((value, piece) => (context[`${key}_${sortable(piece)}`] = { kind, value }));
  add(`note_${suffix}`, 'application', notes.join('\n'));
  [...references, ...capturedTexts(attachments), untrusted].forEach((text, index) =>
    add(`data_${suffix}_${sortable(index)}`, 'untrusted', text),
  );
  return Object.keys(context).length > 0 ? context : undefined;
}

/** Codex sorts entries by their keys. */
function sortable(index: number): string {
  return String(index).padStart(3, '0');
}

function splitIntoPieces(text: string): string[] {
  if (text === '') return [];
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_CONTEXT_BYTES));
  return [text.slice(0, read), ...splitIntoPieces(text.slice(read))];
}
