// What the card of a proposed plan asks for.
import type { Conversation } from '../../conversations';

const CARRY_OUT = 'Carry out the plan.';
const CARRY_OUT_EDITED = 'Carry out this plan. I have edited it, and it replaces yours.';

export function carryOutPlan(conversation: Conversation, planId: string, edited: string | undefined): void {
  const { settings } = conversation.state;
  conversation.configure({ ...settings, plan: false });
  try {
    conversation.composer.sendText(
      edited === undefined ? CARRY_OUT : `${CARRY_OUT_EDITED}\n\n${edited}`,
      'queue',
    );
  } catch (error) {
    conversation.configure(settings);
    throw error;
  }
  conversation.forms.set(`plan:${planId}`, undefined);
}

/** Adds the quote to the draft. Plan mode goes on, so that Codex answers with a new plan and changes no file. */
export function commentOnPlan(conversation: Conversation, quote: string): void {
  const { composer, state } = conversation;
  conversation.configure({ ...state.settings, plan: true });
  const lines = quote.split(/\r?\n/).filter((line) => line.trim() !== '');
  if (lines.length === 0) return;
  const quoted = lines.map((line) => `> ${line}`).join('\n');
  composer.setDraft([composer.draft.trimEnd(), `${quoted}\n\n`].filter(Boolean).join('\n\n'));
}
