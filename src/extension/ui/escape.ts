const ZERO_WIDTH_SPACE = '\u200b';

/** A notification turns `[label](command:…)` into a link that runs the command. */
export function escapeLinks(text: string): string {
  return text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
}

/** A quick pick turns `$(name)` into an icon. */
export function escapeIcons(text: string): string {
  return text.replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`);
}
