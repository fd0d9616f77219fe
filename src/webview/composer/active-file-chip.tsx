import type { VNode } from 'preact';
import { useChat } from '../host/chat-context';
import { Icon } from '../controls/icon';
import { relativePath, splitPath } from '../text/paths';
import './active-file-chip.css';
import type { ActiveFileChoice } from './use-active-file';

export function ActiveFileChip({ file: { path, selection }, isShared, toggle }: ActiveFileChoice): VNode {
  const { folder } = useChat();
  const { name } = splitPath(path);
  const lines = selection ? `:${[...new Set([selection.startLine, selection.endLine])].join('-')}` : '';
  const part = !selection ? 'path' : selection.isCut ? 'start of the selection' : 'selection';
  const hint = isShared
    ? `The ${part} goes with your message. Click to stop sending the active file.`
    : 'Not sent. Click to send the active file with your messages.';
  return (
    <button
      type="button"
      class="active-file"
      aria-label={`Send the active file: ${name}${lines}`}
      aria-pressed={isShared}
      title={`${relativePath(path, folder)}${lines}\n${hint}`}
      // A click must not take the focus from the message box.
      onMouseDown={(event) => event.preventDefault()}
      onClick={toggle}
    >
      <Icon name={isShared ? 'eye' : 'eye-closed'} />
      <span class="truncate">{name}</span>
      {lines && <span class="active-file-lines">{lines}</span>}
    </button>
  );
}
