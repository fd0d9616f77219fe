import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useChat } from '../host/chat-context';
import { MenuButton } from '../controls/menu';
import { openGoalEditor } from '../goal/open-editor';
import { CAPTURE_CHOICES, type CaptureInput } from './use-captures';

interface AddMenuProps {
  readonly onImages: (files: readonly File[]) => void;
  readonly onCapture: CaptureInput['add'];
}

export function AddMenu({ onImages, onCapture }: AddMenuProps): VNode {
  const { request } = useChat();
  const picker = useRef<HTMLInputElement>(null);
  const items = [
    { label: 'Images…', run: () => picker.current?.click() },
    { label: 'Files…', run: () => request({ type: 'attachFiles' }) },
    { label: 'Folders…', run: () => request({ type: 'attachFolders' }) },
    ...CAPTURE_CHOICES.map(({ label, source }) => ({ label, run: () => onCapture(source) })),
    { label: 'Plugin…', run: () => request({ type: 'composerAction', action: 'addPlugin' }) },
    { label: 'Goal…', run: () => openGoalEditor() },
  ];
  return (
    <>
      <MenuButton icon="add" label="Add" items={items} />
      {/* A file input browses the user's local machine, even in a remote window. */}
      <input
        ref={picker}
        type="file"
        accept="image/png,image/jpeg,image/webp,image/gif"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onImages([...(currentTarget.files ?? [])]);
          currentTarget.value = '';
        }}
      />
    </>
  );
}
