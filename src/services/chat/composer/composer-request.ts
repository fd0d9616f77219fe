import * as z from 'zod';
import {
  COMPOSER_CAPTURES,
  MAX_ACTIVE_SELECTION_CHARS,
  type ActiveFile,
  type ComposerRequest,
} from '../../../shared/composer';

const text = z.string().min(1).max(4096);
const baseFields = { id: text, path: text };

const mention = z.union([
  z.object({ ...baseFields, kind: z.enum(['file', 'folder']) }),
  z.object({ ...baseFields, kind: z.enum(['skill', 'plugin']), name: text }),
  z.object({ ...baseFields, kind: z.literal('conversation'), threadId: z.guid(), name: text }),
]);
const image = z.object({ name: text, bytes: z.instanceof(Uint8Array) });

const line = z.int().positive();
const selection = z.object({
  startLine: line,
  endLine: line,
  text: z.string().max(MAX_ACTIVE_SELECTION_CHARS),
  isCut: z.boolean().optional(),
});

export const activeFileSchema = z.object({
  path: text,
  selection: selection.optional(),
}) satisfies z.ZodType<ActiveFile>;

export const composerRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('attachImages'), requestId: text, images: z.array(image) }),
  z.object({ type: z.literal('attach'), mention, mentionedAs: text.optional() }),
  z.object({
    type: z.literal('capture'),
    requestId: text,
    source: z.enum(COMPOSER_CAPTURES),
    mentionedAs: text.optional(),
  }),
  z.object({ type: z.literal('listSent') }),
  z.object({ type: z.literal('restoreText'), text: z.string() }),
  z.object({ type: z.literal('review'), instructions: z.string().min(1) }),
  z.object({ type: z.literal('lookUp'), trigger: z.enum(['/', '@']), query: z.string().max(4096) }),
  z.object({ type: z.literal('compact'), wanted: z.boolean() }),
]) satisfies z.ZodType<ComposerRequest>;

export function isComposerRequest(request: { readonly type: string }): request is ComposerRequest {
  return composerRequest.options.some(({ shape }) => shape.type.value === request.type);
}
