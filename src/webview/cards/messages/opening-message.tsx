import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { RESTORE_SCOPES, type RestoreScope } from '../../../shared/review';
import type { UserItem } from '../../../shared/transcript';
import { useChat } from '../../host/chat-context';
import { savedState, saveState } from '../../host/host';
import { IconButton } from '../../controls/buttons';
import { MenuButton } from '../../controls/menu';
import { DisclosureContext } from '../../controls/disclosure';
import { MessageEditor } from './message-editor';
import { UserMessage } from './user-message';

const RESTORE = 'Restore to before this message';
const SCOPE_LABELS: Record<RestoreScope, string> = {
  files: 'Files',
  conversation: 'Conversation',
  both: 'Files and Conversation',
};

interface OpeningMessageProps {
  readonly id: string;
  readonly turnId: string;
  readonly item: UserItem;
  /** Whether this turn or a later one has file changes that can be undone. */
  readonly hasChanges: boolean;
}

/** The first message of a finished turn, with actions to edit it, fork or restore. */
export function OpeningMessage({ id, turnId, item, hasChanges }: OpeningMessageProps): VNode {
  const chat = useChat();
  const { beforeToggle } = useContext(DisclosureContext);
  // The key includes the conversation, since a fork has the same turn ids.
  const key = `${chat.id} ${turnId}`;
  const [edit, setEdit] = useState(() => savedState().edits?.[key]);
  const box = useRef<HTMLDivElement>(null);
  const movesFocus = useRef(false);
  const isEditing = edit !== undefined;

  function change(text?: string): void {
    saveState({ edits: { ...savedState().edits, [key]: text } });
    setEdit(text);
  }

  function toggle(): void {
    beforeToggle();
    movesFocus.current = true;
    change(isEditing ? undefined : item.text);
  }

  // Move the focus only after a toggle, not when the row is remounted by scrolling.
  useLayoutEffect(() => {
    if (movesFocus.current)
      box.current?.querySelector<HTMLElement>('textarea, .message-actions button')?.focus();
    movesFocus.current = false;
  }, [isEditing]);

  const fork = (): void => chat.request({ type: 'fork', turnId });
  const restoreItems = RESTORE_SCOPES.map((scope) => ({
    label: SCOPE_LABELS[scope],
    run: () => chat.request({ type: 'restoreBefore', turnId, scope }),
  }));
  return (
    <div ref={box} class="result restorable" data-kind="user">
      {isEditing ? (
        <MessageEditor
          {...{ turnId, hasChanges }}
          text={edit}
          attachments={item.attachments}
          onChange={change}
          onCancel={toggle}
        />
      ) : (
        <>
          <UserMessage id={id} text={item.text} attachments={item.attachments} origin={item.origin} />
          <div class="message-actions">
            {!item.origin && <IconButton icon="edit" label="Edit message" onClick={toggle} />}
            <IconButton icon="repo-forked" label="Fork after this turn" onClick={fork} />
            <MenuButton icon="discard" label={RESTORE} heading={RESTORE} items={restoreItems} />
          </div>
        </>
      )}
    </div>
  );
}
