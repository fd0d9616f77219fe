import type { Token, Tokens } from 'marked';
import { h, type ComponentChild, type VNode } from 'preact';
import {
  describeLink,
  findFileReferences,
  parseFileReference,
  parseLink,
  type LinkTarget,
} from '../../shared/file-links';
import type { EditorRequest } from '../../shared/messages';
import { fileMenu } from '../controls/file-menu';
import { CodeBlock } from './code-block';
import { Formula } from './formula';
import type { ReplyToken } from './masked-spans';
import { Memoized } from './memoized';
import type { ResumedItem } from './parse';

export interface RenderContext {
  readonly send: (request: EditorRequest) => void;
  /** The link definitions that the tokens were parsed with. */
  readonly definitions: string;
  /** Links do not nest. */
  readonly inLink?: boolean;
}

/** Builds elements straight from the tokens. No reply ever becomes HTML, so there is nothing to sanitise. */
export function renderTokens(tokens: readonly Token[], context: RenderContext): ComponentChild[] {
  return joinEscapes(tokens as ReplyToken[]).map((token) => renderToken(token, context));
}

/** Makes `my\_file.py:5` one text, or its end alone would become a link. */
function joinEscapes(tokens: readonly ReplyToken[]): readonly ReplyToken[] {
  if (!tokens.some(({ type }) => type === 'escape')) return tokens;
  const joined: ReplyToken[] = [];
  for (const token of tokens) {
    const last = joined.at(-1);
    const raw = token.type === 'escape' ? token.text.replace('&', '&amp;') : token.raw;
    if (token.type !== 'escape' && token.type !== 'text') joined.push(token);
    else if (last?.type === 'text') last.raw += raw;
    else joined.push({ type: 'text', raw, text: raw });
  }
  return joined;
}

function renderToken(token: ReplyToken, context: RenderContext): ComponentChild {
  switch (token.type) {
    case 'paragraph':
      return <p>{renderTokens(token.tokens, context)}</p>;
    case 'heading':
      return h(`h${token.depth}`, null, renderTokens(token.tokens, context));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, renderTokens(token.tokens, context));
    case 'hr':
    case 'br':
      return h(token.type, null);
    case 'list':
      return renderList(token, context);
    case 'table':
      return renderTable(token, context);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(' ')[0] ?? ''} send={context.send} />;
    case 'codespan':
      return renderLink(parseFileReference(token.text), <code>{token.text}</code>, context);
    case 'link':
    case 'image': {
      const literal = token.type === 'link' && token.autolink;
      const label =
        literal || !token.text
          ? token.text || token.href
          : renderTokens(token.tokens, { ...context, inLink: true });
      return renderLink(parseLink(literal ? token.href : decodeEntities(token.href)), label, context);
    }
    case 'text':
      // The text of a tight item is a paragraph too, so a list that turns out to be loose does not change.
      if (token.tokens) return <p>{renderTokens(token.tokens, context)}</p>;
      return findFileReferences(decodeEntities(token.raw)).map((part) =>
        typeof part === 'string' ? part : renderLink(part.link, part.text, context),
      );
    case 'formula':
      return <Formula raw={token.raw} tex={token.tex} display={token.display} />;
    case 'marker':
      return renderTokens(token.tokens, context);
    case 'comment':
      return (
        <span class="markdown-comment" role="group" aria-label="Code comment">
          <i class="codicon codicon-comment" aria-hidden />
          <strong>{renderTokens(token.title, context)}</strong>
          <span>{renderTokens(token.location, context)}</span>
          <span>{renderTokens(token.body, context)}</span>
        </span>
      );
    default:
      return null;
  }
}

/** The link has no `href`, because VS Code itself would open any `<a href>` in a webview. */
function renderLink(
  link: LinkTarget | undefined,
  label: ComponentChild,
  { send, inLink }: RenderContext,
): ComponentChild {
  if (!link || inLink) return label;
  return (
    <span
      role="link"
      tabIndex={0}
      title={describeLink(link)}
      {...(link.type === 'openFile' && fileMenu(link.path))}
      onClick={() => send(link)}
      onKeyDown={(event) => event.key === 'Enter' && send(link)}
    >
      {label}
    </span>
  );
}

function renderList({ ordered, start, items }: Tokens.List, context: RenderContext): VNode {
  const renderItem = ({ task, checked, tokens, resumed }: ResumedItem): VNode => (
    <li class={resumed && 'resumed'}>
      {task && (
        <span
          role="img"
          aria-label={checked ? 'Done' : 'To do'}
          class={`codicon codicon-${checked ? 'pass' : 'circle-large'}`}
        />
      )}
      {renderTokens(
        tokens.filter(({ type }) => type !== 'space'),
        context,
      )}
    </li>
  );
  const children = renderSeries(items, ({ raw }) => raw + context.definitions, renderItem);
  return ordered ? <ol start={Number(start)}>{children}</ol> : <ul>{children}</ul>;
}

function renderTable({ header, align, rows }: Tokens.Table, context: RenderContext): VNode {
  const renderRow = (cells: Tokens.TableCell[]): VNode => (
    <tr>
      {cells.map((cell) =>
        h(cell.header ? 'th' : 'td', { class: cell.align }, renderTokens(cell.tokens, context)),
      )}
    </tr>
  );
  const sourceOf = (cells: Tokens.TableCell[]): string =>
    cells.map(({ text }) => text).join('\n') + context.definitions;
  return (
    <div class="markdown-table" tabIndex={0}>
      <table>
        <thead>{renderRow(header)}</thead>
        <tbody>{renderSeries(rows, (cells) => align.join() + sourceOf(cells), renderRow)}</tbody>
      </table>
    </div>
  );
}

/** Renders a part again only if its source changed, or if it is the last, which may be incomplete. */
function renderSeries<T>(parts: T[], sourceOf: (part: T) => string, render: (part: T) => VNode): VNode[] {
  return parts.map((part, index) => (
    <Memoized inputs={[index < parts.length - 1 ? sourceOf(part) : part]} render={() => render(part)} />
  ));
}

/** Uses the browser's table of entities. `innerHTML` is safe here, since the pattern cannot match markup. */
function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => {
    const decoder = document.createElement('textarea');
    decoder.innerHTML = entity;
    // A longer result means that only a prefix was known, as with `&not` in `&nothing;`.
    return decoder.value.length > 2 ? entity : decoder.value;
  });
}
