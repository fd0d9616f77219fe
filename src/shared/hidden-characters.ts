/* eslint-disable no-control-regex -- this pattern is about control characters */

/** Escapes characters that would hide or reorder part of a command that the user is asked to approve. */
export function escapeHiddenCharacters(text: string): string {
  return text.replace(
    /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
