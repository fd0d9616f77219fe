import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Attachment, CaptureAttachment, CaptureSource } from '../../shared/attachments';
import { useChat } from '../host/chat-context';
import { IconButton } from './buttons';
import { fileMenu } from './file-menu';
import { Icon } from './icon';
import { relativePath, splitPath } from '../text/paths';
import './attachment-chips.css';

export const ATTACHMENT_ICONS: Readonly<Record<Attachment['kind'], string>> = {
  file: 'file',
  folder: 'folder',
  image: 'file-media',
  selection: 'list-selection',
  problem: 'warning',
  skill: 'sparkle',
  plugin: 'plug',
  conversation: 'comment-discussion',
  capture: 'output',
};

export const CAPTURE_ICONS: Readonly<Record<CaptureSource, string>> = {
  problems: 'warning',
  terminal: 'terminal',
  diff: 'diff',
  test: 'beaker',
};

interface ChipsProps {
  readonly attachments: readonly Attachment[];
  /** How many images are still being read. */
  readonly uploading?: number;
  readonly onRemove?: (attachmentId: string) => void;
}

export function AttachmentChips({ attachments, uploading = 0, onRemove }: ChipsProps): VNode | null {
  if (attachments.length + uploading === 0) return null;
  const { images = [], others = [] } = Object.groupBy(attachments, ({ kind }) =>
    kind === 'image' ? 'images' : 'others',
  );
  const chip = (attachment: Attachment): VNode =>
    attachment.kind === 'capture' ? (
      <CaptureChip key={attachment.id} attachment={attachment} onRemove={onRemove} />
    ) : (
      <Chip key={attachment.id} attachment={attachment} onRemove={onRemove} />
    );
  return (
    <ul class="chips" aria-label="Attachments">
      {images.map(chip)}
      {uploading > 0 && (
        <li class="thumbnail" aria-label="Adding images">
          <Icon name="loading" />
        </li>
      )}
      {others.map(chip)}
    </ul>
  );
}

type ChipProps<Kind> = Pick<ChipsProps, 'onRemove'> & { readonly attachment: Kind };

/** There is no file to open, so a click shows the text in place. */
function CaptureChip({ attachment, onRemove }: ChipProps<CaptureAttachment>): VNode {
  const { id, source, name, text } = attachment;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <li class="chip">
        <button type="button" title={name} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={CAPTURE_ICONS[source]} />
          <span class="truncate">{name}</span>
        </button>
        {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={() => onRemove(id)} />}
      </li>
      {isOpen && (
        <li class="captured-text">
          <pre class="code-box" role="group" aria-label={name} tabIndex={0}>
            {text}
          </pre>
        </li>
      )}
    </>
  );
}

function Chip({ attachment, onRemove }: ChipProps<Attachment>): VNode {
  const { folder, request } = useChat();
  const { id, kind, path } = attachment;
  const { line, endLine } = lineRange(attachment);
  const lines = line === undefined ? '' : endLine && endLine !== line ? `:${line}-${endLine}` : `:${line}`;
  const label = 'name' in attachment ? attachment.name : splitPath(path).name + lines;
  const problem = attachment.kind === 'problem' ? `\n${attachment.message}` : '';
  const content =
    kind === 'image' ? (
      <img src={`${document.body.dataset.images}/${splitPath(path).name}`} alt={label} draggable={false} />
    ) : (
      [<Icon name={ATTACHMENT_ICONS[kind]} />, <span class="truncate">{label}</span>]
    );
  return (
    <li class={kind === 'image' ? 'thumbnail' : 'chip'}>
      {kind === 'plugin' || kind === 'conversation' ? (
        <span title={`${label} (${kind})`}>{content}</span>
      ) : (
        <button
          type="button"
          {...fileMenu(path)}
          title={'name' in attachment ? label : relativePath(path, folder) + lines + problem}
          onClick={() => request({ type: 'openFile', path, line, endLine })}
        >
          {content}
        </button>
      )}
      {onRemove && <IconButton icon="close" label={`Remove ${label}`} onClick={() => onRemove(id)} />}
    </li>
  );
}

function lineRange(attachment: Attachment): { readonly line?: number; readonly endLine?: number } {
  if (attachment.kind === 'selection') return { line: attachment.startLine, endLine: attachment.endLine };
  return attachment.kind === 'problem' ? { line: attachment.line } : {};
}
