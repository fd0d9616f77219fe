import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** For a format that is always UTF-8, such as JSON or TOML. A byte order mark is dropped. */
export function decodeUtf8(bytes: Uint8Array | undefined): string {
  return new TextDecoder().decode(bytes);
}

/** For plain text, which Windows PowerShell saves as UTF-16. This is the Encoding Standard's "decode". */
export function decodePlainText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Whether it cannot be compared or merged by lines. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.includes(0);
}
