import { randomBytes } from 'node:crypto';

/** Windows limits the length of paths, and the name is a part of each. */
const MAX_STEM_CHARS = 28;
const MAX_NUMBER = 9;
/** Windows takes these for devices. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** The first words of a title, valid as a folder's name and in a Git ref. Empty if it has no letter or digit. */
export function worktreeSlug(title: string): string {
  // Through upper case, so that no two slugs are one name to a disk that ignores case, such as "ß" and "ss".
  const folded = title.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
  const words = folded.replace(/['’]/g, '').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const chars = [...words.join('-').replace(/\p{Default_Ignorable_Code_Point}/gu, '')];
  const wordEnd = chars.length > MAX_STEM_CHARS ? chars.lastIndexOf('-', MAX_STEM_CHARS) : -1;
  const kept = chars.slice(0, wordEnd >= MAX_STEM_CHARS / 2 ? wordEnd : MAX_STEM_CHARS).join('');
  const slug = kept.split('-').filter(Boolean).join('-');
  return RESERVED.test(slug) ? `${slug}-worktree` : slug;
}

/** The names to try in turn. The numbers end soon, so that a schedule's 1,000th worktree needs no 1,000 tries. */
export function* worktreeNames(slug: string): Generator<string, never> {
  yield slug;
  for (let number = 2; number <= MAX_NUMBER; number++) yield `${slug}-${number}`;
  for (;;) yield `${slug}-${randomBytes(2).toString('hex')}`;
}
