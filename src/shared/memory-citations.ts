import { escapeMarkdown, markdownFileLink } from './reply-markers';

/** Lines of Codex's memory that a reply drew on. Codex takes these out of the reply's text. */
export interface CitedMemory {
  /** Relative to the `memories` folder of the Codex home. */
  readonly path: string;
  readonly lineStart: number;
  readonly lineEnd: number;
  readonly note: string;
}

interface CitingReply {
  readonly text: string;
  readonly memories?: readonly CitedMemory[];
}

/** The reply's `markdown`, followed by a link to each memory that it cites. */
export function withMemories({ text, memories = [] }: CitingReply, markdown = text): string {
  if (memories.length === 0) return markdown;
  const links = memories.map(({ path, lineStart, lineEnd, note }) => {
    const link = markdownFileLink(`$CODEX_HOME/memories/${path}`, String(lineStart), String(lineEnd));
    return note ? `${link} (${escapeMarkdown(note)})` : link;
  });
  return `${markdown.trimEnd()}\n\nFrom memory: ${links.join(', ')}`;
}
