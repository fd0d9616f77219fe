import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Attachment } from '../../shared/attachments';
import type { ActiveFile, ActiveFileState } from '../../shared/composer';
import { useChat } from '../host/chat-context';

export interface ActiveFileChoice extends ActiveFileState {
  readonly toggle: () => void;
}

/** Undefined if there is no active file, or the attachments have it already. */
export function useActiveFile(
  state: ActiveFileState | undefined,
  attachments: readonly Attachment[],
): ActiveFileChoice | undefined {
  const { request } = useChat();
  // A click counts at once, and also if the setting cannot be written.
  const [clicked, setClicked] = useState<boolean>();
  const setting = useRef(state?.isShared);
  setting.current = state?.isShared ?? setting.current;
  useLayoutEffect(() => setClicked(undefined), [setting.current]);
  if (!state || attachments.some((attachment) => covers(attachment, state.file))) return undefined;
  const isShared = clicked ?? state.isShared;
  function toggle(): void {
    setClicked(!isShared);
    request({ type: 'composerAction', action: isShared ? 'withholdActiveFile' : 'shareActiveFile' });
  }
  return { file: state.file, isShared, toggle };
}

function covers(attachment: Attachment, { path, selection }: ActiveFile): boolean {
  if (attachment.path !== path) return false;
  if (!selection) return true;
  return (
    attachment.kind === 'selection' &&
    attachment.startLine <= selection.startLine &&
    attachment.endLine >= selection.endLine &&
    attachment.text.includes(selection.text)
  );
}
