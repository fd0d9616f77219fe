import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { editedText, textEditDraft } from '../../../shared/form-drafts';
import { isVersionId } from '../../../shared/history';
import { RESTORE_SCOPES, type RestoreScope } from '../../../shared/review';
import type { UserItem } from '../../../shared/transcript';
import { useChat } from '../../host/chat-context';
import { useFormDraft } from '../../host/form-drafts';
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
  const [edit, setEdit] = useFormDraft(`sent:${turnId}`);
  const box = useRef<HTMLDivElement>(null);
  const movesFocus = useRef(false);
  const isEditing = edit !== undefined;

  const change = (text: string, restoreFiles: boolean): void =>
    setEdit(textEditDraft(text, item.text, { restoreFiles }));

  function toggle(): void {
    beforeToggle();
    movesFocus.current = true;
    if (isEditing) setEdit(undefined);
    else change(item.text, false);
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
          text={editedText(edit)}
          restoreFiles={edit.entries.restoreFiles === true}
          attachments={item.attachments}
          onChange={change}
          onCancel={toggle}
        />
      ) : (
        <>
          <UserMessage id={id} text={item.text} attachments={item.attachments} origin={item.origin} />
          {!isVersionId(chat.id) && (
            <div class="message-actions">
              {!item.origin && !chat.archived && (
                <IconButton icon="edit" label="Edit message" onClick={toggle} />
              )}
              <IconButton icon="repo-forked" label="Fork after this turn" onClick={fork} />
              {!chat.archived && (
                <MenuButton icon="discard" label={RESTORE} heading={RESTORE} items={restoreItems} />
              )}
            </div>
          )}
        </>
      )}
    </div>
  );
}
