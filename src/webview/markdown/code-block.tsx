import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EditorRequest } from '../../shared/messages';
import { CodeLines } from './code-lines';

interface CodeBlockProps {
  /** The lines before `code`, in pieces. */
  readonly earlier?: readonly string[];
  readonly code: string;
  readonly language: string;
  readonly send: (request: EditorRequest) => void;
}

const COPIED_MS = 1500;
const NO_PIECES: readonly string[] = [];

export function CodeBlock({ earlier = NO_PIECES, code, language, send }: CodeBlockProps): VNode {
  const [copied, setCopied] = useState(false);
  const rest = code.endsWith('\n') ? code.slice(0, -1) : code;
  const text = (): string => earlier.join('') + rest;
  const copy = (): void => {
    send({ type: 'copy', text: text() });
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return (
    <div class="markdown-code">
      <div>
        <span>{language}</span>
        <button title="Copy code" aria-live="polite" onClick={copy}>
          <i class={`codicon codicon-${copied ? 'check' : 'copy'}`} aria-hidden />
          {copied ? 'Copied' : 'Copy'}
        </button>
        <button title="Insert at the cursor" onClick={() => send({ type: 'insertCode', text: text() })}>
          <i class="codicon codicon-insert" aria-hidden />
          Insert
        </button>
      </div>
      <Code key={language} earlier={earlier} code={rest} language={language} />
    </div>
  );
}

function Code({ earlier, code, language }: Required<Omit<CodeBlockProps, 'send'>>): VNode {
  const element = useRef<HTMLElement>(null);
  const [lines] = useState(() => new CodeLines());

  useLayoutEffect(() => {
    if (element.current) lines.update(element.current, earlier, code);
  }, [earlier, code]);

  useLayoutEffect(() => {
    if (!language) return undefined;
    const removed = new AbortController();
    import('./highlight/highlight-lines')
      .then(({ highlightLines }) => highlightLines(lines, language, removed.signal))
      .catch(console.warn);
    return () => removed.abort();
  }, []);

  return (
    <pre tabIndex={0}>
      <code ref={element} />
    </pre>
  );
}
