import type { VNode } from 'preact';
import type { ChangedFile, TurnChanges } from '../../../shared/review';
import { useChat } from '../../host/chat-context';
import { Icon } from '../../controls/icon';
import { MenuButton } from '../../controls/menu';
import { splitPath } from '../../text/paths';
import { describeFile, fileDetail, CHANGE_KINDS, REVIEW_LABELS } from './changes-text';
import { DiffStat } from './file-change';

interface ChangedFileLineProps {
  readonly turnId: string;
  readonly state: TurnChanges['state'];
  readonly file: ChangedFile;
}

export function ChangedFileLine({ turnId, state, file }: ChangedFileLineProps): VNode {
  const { request } = useChat();
  const { change, binary, uncertain, review } = file;
  const isUndone = state === 'undone' || review === 'undone';
  const path = isUndone ? (file.from ?? file.path) : file.path;
  const disabled = change === (isUndone ? 'added' : 'deleted');
  const decide = (type: 'keepTurn' | 'undoTurn') => (): void => request({ type, turnId, path: file.path });
  const items = [
    { label: 'Keep', disabled: review !== 'unreviewed', run: decide('keepTurn') },
    { label: 'Undo', disabled: state !== 'done' || review === 'undone', run: decide('undoTurn') },
    { label: 'Open File', disabled, run: () => request({ type: 'openFile', turnId, path: `./${path}` }) },
    { label: 'Reveal in Explorer', disabled, run: () => request({ type: 'revealFile', turnId, path }) },
    { label: 'Copy Path', run: () => request({ type: 'copyPath', turnId, path }) },
  ];
  const description = describeFile(file);
  const reviewLabel = review && REVIEW_LABELS[review];
  const menuLabel = `Actions for ${file.path}`;
  return (
    <li class="edit-line changed-file" data-change={change} data-review={review}>
      <button
        type="button"
        title={description}
        disabled={state === 'expired'}
        onClick={() => request({ type: 'openTurnFile', turnId, path: file.path })}
      >
        <span class="visually-hidden">{description}</span>
        <span class="changed-summary" aria-hidden="true">
          <span class="changed-kind mono">{CHANGE_KINDS[change].letter}</span>
          <span class="truncate">
            <span class="changed-name">{splitPath(file.path).name}</span>{' '}
            <span class="edit-note">{fileDetail(file)}</span>
          </span>
          {(binary || change === 'mode') && (
            <span class="edit-note">{binary ? 'binary' : 'permissions'}</span>
          )}
          {uncertain && <Icon name="question" />}
          {reviewLabel && <span class="edit-note changed-review">{reviewLabel}</span>}
          <DiffStat edits={[file]} />
        </span>
      </button>
      <MenuButton icon="ellipsis" label={menuLabel} items={items} contextArea=".changed-file" />
    </li>
  );
}
