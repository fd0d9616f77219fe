import * as z from 'zod';

const decision = z.enum(['accept', 'acceptForSession', 'acceptAlways', 'decline', 'cancel']);
const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string()).readonly()]);

/** An answer to a prompt, as it comes from a webview or from another window. */
export const promptAnswerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('decision'), decision }),
  z.object({ kind: z.literal('values'), values: z.record(z.string(), value) }),
]);
