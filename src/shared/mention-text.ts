import type { Attachment } from './attachments';

/** An attachment that was picked with `@` has the text that this inserted, and lasts only as long as that text. */
export type DraftAttachment = Attachment & { readonly mentionedAs?: string };

/** The attachments that go with `text`: all but those whose mention it lacks. */
export function attachmentsFor(text: string, attachments: readonly DraftAttachment[]): DraftAttachment[] {
  return attachments.filter(({ mentionedAs }) => mentionedAs === undefined || hasMention(text, mentionedAs));
}

/** `@test` is not in `@tests` or `@test/a.ts`, but it is in `@test.` and, as Chinese has no spaces, in `@test里`. */
function hasMention(text: string, mention: string): boolean {
  for (let at = text.indexOf(mention); at >= 0; at = text.indexOf(mention, at + 1)) {
    const end = at + mention.length;
    if (!/^[./\\]?[\w-]/.test(text.slice(end, end + 2))) return true;
  }
  return false;
}
