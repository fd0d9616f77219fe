/** Chinese, Japanese and Korean letters, as the content of a character class. */
export const CJK_LETTERS = String.raw`\u3005-\u3007\u3041-\u30fa\u30fc-\u9fff\uac00-\ud7af`;
/** Their punctuation, with the quotes, dash and ellipsis that they share with other scripts. */
export const CJK_PUNCTUATION = String.raw`—‘’“”…\u3000-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65`;

const PUNCTUATION = new RegExp(`[${CJK_PUNCTUATION}]`);
const BEFORE_WORDS = new RegExp(`^[!-~]*[a-z\\d](?=[${CJK_LETTERS}][^/.]*\\.?$)`, 'i');

/** Cuts off what follows a web address without a space, as is usual in these languages. */
export function trimWebAddress(text: string): string {
  const [address = ''] = text.split(PUNCTUATION, 1);
  // The title of an article may mix scripts, as in `C语言`.
  return address.includes('/wiki/') ? address : (BEFORE_WORDS.exec(address)?.[0] ?? address);
}
