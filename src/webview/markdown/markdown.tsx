import type { ComponentChild, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { EditorRequest } from '../../shared/messages';
import { CodeBlock } from './code-block';
import { definitionsFor, MarkdownDocument, type LinkDefinitions } from './document';
import './markdown.css';
import { Memoized } from './memoized';
import { parseMarkdown, resumeLists } from './parse';
import type { MarkdownSegment } from './segments';
import { renderTokens } from './tokens';

interface MarkdownProps {
  readonly text: string;
  readonly streaming: boolean;
  readonly onRequest: (request: EditorRequest) => void;
}

/** The most new text that one task renders, in characters. */
const SLICE_CHARS = 4000;
/** The slice is smaller while streaming: a slow frame lets more text pile up, which would slow the next one too. */
const STREAMING_SLICE_CHARS = 1500;
/** Segments are grouped, so that neither Preact nor layout walks over all of them for each update. */
const GROUP_SIZE = 24;
/** Unparsed text is split into short blocks for the same reason. */
const UNPARSED_BLOCK = /.{1,1000}/gs;

/** Renders a reply. A long one is rendered over several tasks, and is `aria-busy` until it is complete. */
export function Markdown({ text, streaming, onRequest }: MarkdownProps): VNode {
  const latest = useRef(onRequest);
  latest.current = onRequest;
  const [send] = useState(() => (request: EditorRequest) => latest.current(request));

  const slice = streaming ? STREAMING_SLICE_CHARS : SLICE_CHARS;
  const { document, behind } = useDocument(streaming ? text : `${text}\n`, slice);
  const growing = streaming || behind;
  const tail = growing ? document.preview() : { segments: [document.last], unparsed: '' };
  const segments = document.finished.concat(tail.segments);

  const { definitions } = document;

  const groups: VNode[] = [];
  for (let start = 0; start < segments.length; start += GROUP_SIZE) {
    const group = segments.slice(start, start + GROUP_SIZE);
    const open = growing && start + GROUP_SIZE >= segments.length ? group.at(-1) : undefined;
    const render = (): VNode => (
      <div>{group.map((segment) => renderSegment(segment, segment === open, definitions, send))}</div>
    );
    groups.push(<Memoized inputs={[open, definitions, ...group]} render={render} />);
  }
  return (
    <div class="markdown" aria-busy={behind}>
      {groups}
      {tail.unparsed.match(UNPARSED_BLOCK)?.map((block) => (
        <div>{block}</div>
      ))}
    </div>
  );
}

function renderSegment(
  { source, language, earlierCode, listStarts, formulaCloser }: MarkdownSegment,
  open: boolean,
  allDefinitions: LinkDefinitions,
  send: MarkdownProps['onRequest'],
): VNode {
  if (language !== undefined) {
    const code = (): VNode => (
      <CodeBlock earlier={earlierCode} code={source} language={language} send={send} />
    );
    return <Memoized inputs={[source, language, earlierCode]} render={code} />;
  }
  const definitions = definitionsFor(source, allDefinitions);
  const unfinished = open && (formulaCloser !== undefined || !source.endsWith('\n\n'));
  const render = (): ComponentChild => {
    const tokens = parseMarkdown(source, definitions, unfinished);
    resumeLists(tokens, listStarts);
    return renderTokens(tokens, { send, definitions });
  };
  return <Memoized inputs={[source, listStarts?.join(), unfinished, definitions]} render={render} />;
}

/** Extends the document towards `text`, by at most `slice` characters in each render. */
function useDocument(text: string, slice: number): { document: MarkdownDocument; behind: boolean } {
  const current = useRef(new MarkdownDocument());
  const [, renderAgain] = useState({});

  // When the text is replaced, unchanged segments keep their elements, since segments are compared by value.
  const kept = commonPrefixLength(current.current.text, text);
  if (kept < current.current.text.length) current.current = new MarkdownDocument();
  const document = current.current;
  document.extendTo(text.slice(0, kept + slice));

  const behind = document.text.length < text.length;
  useEffect(() => {
    if (!behind) return undefined;
    const timer = setTimeout(() => renderAgain({}));
    return () => clearTimeout(timer);
  });
  return { document, behind };
}

function commonPrefixLength(before: string, after: string): number {
  if (after.slice(0, before.length) === before) return before.length;
  let length = 0;
  while (before[length] === after[length]) length++;
  return length;
}
