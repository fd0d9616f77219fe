import * as z from 'zod';
import { CHECKOUT_ACTIONS } from '../../../shared/checkout';
import { COMPOSER_ACTIONS } from '../../../shared/composer';
import { isAccess, type Access } from '../../../shared/conversation';
import { MAX_QUERY_CHARS } from '../../../shared/find';
import { isFormKey, type FormKey } from '../../../shared/form-drafts';
import { GOAL_ACTIONS, MAX_TOKEN_BUDGET } from '../../../shared/goal';
import type { ConversationRequest, EditorRequest, FromWebview } from '../../../shared/messages';
import { RESTORE_SCOPES } from '../../../shared/review';
import { RUN_ACTIONS } from '../../../shared/run-actions';
import { SETUP_ACTIONS } from '../../../shared/setup';
import { promptAnswerSchema as answer } from '../../platform/peers/prompt-answer-schema';
import { activeFileSchema, composerRequest } from '../composer';

const text = z.string();
const path = text.min(1);
const id = z.string().min(1).max(200);
const position = z.int().positive().optional();

const settings = z.object({
  model: id.optional(),
  effort: id.optional(),
  fast: z.boolean().optional(),
  access: z.custom<Access>(isAccess),
  plan: z.boolean().optional(),
});

const formDraft = z.object({
  entries: z.record(text, z.union([text, z.boolean(), z.array(text)])),
  typed: z.array(text),
});

const request = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const conversationRequest = z.discriminatedUnion('type', [
  ...composerRequest.options,
  request('draft', { text }),
  request('send', { text, mode: z.enum(['queue', 'steer']), activeFile: activeFileSchema.optional() }),
  request('formDraft', { key: z.custom<FormKey>(isFormKey), draft: formDraft.optional() }),
  request('sendOption', { text }),
  request('carryOutPlan', { planId: id, edited: text.optional() }),
  request('commentOnPlan', { quote: text }),
  request('removeAttachment', { attachmentId: id }),
  request('configure', { settings }),
  request('stop', {}),
  request('setGoal', { objective: text, tokenBudget: z.int().min(1).max(MAX_TOKEN_BUDGET).optional() }),
  request('goalAction', { action: z.enum(GOAL_ACTIONS) }),
  request('stopTerminal', { terminalId: id }),
  request('continue', {}),
  request('waitForQuota', {}),
  request('switchNow', {}),
  request('answer', { promptId: id, answer }),
  request('markEditing', { messageId: id, editing: z.boolean() }),
  request('editPending', { messageId: id, text }),
  request('removePending', { messageId: id }),
  request('movePending', { messageId: id, direction: z.enum(['up', 'down']) }),
  request('sendPendingNow', { messageId: id }),
  request('resumeQueue', {}),
  request('loadEarlier', { beforeTurnId: id }),
  request('readOutput', { itemId: id, page: z.int().nonnegative() }),
  request('copyOutput', { itemId: id }),
  request('findInOutputs', { query: text.max(MAX_QUERY_CHARS) }),
  request('overrule', { itemId: id }),
  request('takeOver', {}),
  request('restore', {}),
  request('reload', {}),
]) satisfies z.ZodType<ConversationRequest>;

const editorRequest = z.discriminatedUnion('type', [
  request('openFile', { path, line: position, column: position, endLine: position, turnId: id.optional() }),
  request('openUrl', { url: z.url({ protocol: /^(https?|mailto)$/ }) }),
  request('showPrompt', { promptId: id }),
  request('copy', { text }),
  request('insertCode', { text }),
  request('openTurnFile', { turnId: id, path }),
  request('reviewTurn', { turnId: id }),
  request('reviewConversation', {}),
  request('keepTurn', { turnId: id, path: path.optional() }),
  request('undoTurn', { turnId: id, path: path.optional() }),
  request('redoTurn', { turnId: id }),
  request('restoreBefore', { turnId: id, scope: z.enum(RESTORE_SCOPES) }),
  request('revealFile', { turnId: id, path }),
  request('copyPath', { turnId: id, path }),
  request('editMessage', { turnId: id, text, restoreFiles: z.boolean() }),
  request('fork', { turnId: id }),
  request('switchConversation', { entryId: id.optional() }),
  request('attachFiles', {}),
  request('attachFolders', {}),
  request('attachDropped', { uris: z.array(text).max(1000) }),
  request('composerAction', { action: z.enum(COMPOSER_ACTIONS) }),
  request('saveFiles', {}),
  request('checkoutAction', { action: z.enum(CHECKOUT_ACTIONS) }),
  request('startRun', { plan: text.optional() }),
  request('showUsage', {}),
  request('runAction', { action: z.enum(RUN_ACTIONS), runId: id, itemIds: z.array(text) }),
  request('chooseAccount', { accountId: id }),
  request('setupAction', { action: z.enum(SETUP_ACTIONS) }),
]) satisfies z.ZodType<EditorRequest>;

export function isEditorRequest(request: { readonly type: string }): request is EditorRequest {
  return editorRequest.options.some(({ shape }) => shape.type.value === request.type);
}

/** A webview shows text that a model wrote, so the host validates everything that the webview sends. */
export const fromWebview = z.union([
  request('ready', {}),
  request('reloadWindow', {}),
  z.intersection(z.union([conversationRequest, editorRequest]), z.object({ conversationId: id })),
]) satisfies z.ZodType<FromWebview>;
