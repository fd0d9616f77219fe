import type { VNode } from 'preact';
import type { RunAction } from '../../shared/run-actions';
import type { RunCard, RunCardFile, RunCardRow } from '../../shared/run-card';
import { IconButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { useRunAction } from './run-actions';
import { MoreRows, RunRows } from './run-rows';

const CHANGE_ICONS = { added: 'diff-added', changed: 'diff-modified', deleted: 'diff-removed' } as const;

/** What the gate has found, in the order in which a person needs it. */
export function RunFindings({ run }: { readonly run: RunCard }): VNode {
  const { verdict, message, step, violations, files, notable, existingFailures } = run;
  const runAction = useRunAction(run);
  const onRow = (action: RunAction, id: string) => (): void => runAction(action, [id]);
  const violationButtons = ({ id }: RunCardRow): VNode => (
    <>
      <IconButton icon="diff-single" label="Show this change" onClick={onRow('showBreaches', id)} />
      {violations.total > 1 && (
        <>
          <IconButton icon="check" label="Accept this change" onClick={onRow('accept', id)} />
          <IconButton icon="close" label="Reject this change" onClick={onRow('reject', id)} />
        </>
      )}
    </>
  );
  const fileButton = ({ path }: RunCardRow): VNode | undefined =>
    path === undefined ? undefined : (
      <IconButton icon="go-to-file" label={`Open ${path}`} onClick={onRow('openFile', path)} />
    );

  return (
    <>
      {verdict && <p class="run-verdict">{verdict}</p>}
      {message && <p class="run-message plain-text">{message}</p>}
      {step && <p class="plain-text">{step}…</p>}
      <RunRows name="Result" {...run.result} isProse />
      <RunRows name="Blockers" rows={run.blockers} />
      {/* Before the changes, of which there can be more than fit. */}
      {run.holdReasons.map((reason, at) => (
        <p key={at} class="plain-text">
          {reason}
        </p>
      ))}
      <RunRows name="Changes to decide on" {...violations} buttons={violationButtons} />
      <RunRows name="Evidence" {...run.evidence} isProse />
      {files.total > 0 && (
        <div>
          <h3>Changed files</h3>
          <ul class="run-rows" aria-label="Changed files">
            {files.rows.map((file) => (
              <FileRow key={file.path} file={file} onOpen={onRow('openFile', file.path)} />
            ))}
            <MoreRows amount={files.total - files.rows.length} />
          </ul>
        </div>
      )}
      {notable.total > 0 && (
        <div>
          <h3>Deserves a look</h3>
          <RunRows name="Deserves a look" {...notable} isProse buttons={fileButton} />
        </div>
      )}
      {run.declined.total > 0 && (
        <div>
          <h3>Declined</h3>
          <RunRows name="Declined" {...run.declined} isProse />
        </div>
      )}
      {existingFailures.total > 0 && (
        <div>
          <h3>Red at the start</h3>
          <RunRows name="Red at the start" {...existingFailures} isProse />
          {run.actions.includes('allowExistingFailures') && (
            <button type="button" class="link-button" onClick={() => runAction('allowExistingFailures')}>
              Resume, Allowing Existing Failures
            </button>
          )}
        </div>
      )}
    </>
  );
}

function FileRow({ file, onOpen }: { readonly file: RunCardFile; readonly onOpen: () => void }): VNode {
  const { path, change, canOpen } = file;
  return (
    <li data-tone="pending">
      <Icon name={CHANGE_ICONS[change]} />
      <span class="visually-hidden">{change}: </span>
      <span class="plain-text">
        {canOpen ? (
          <button type="button" class="link-button" onClick={onOpen}>
            {path}
          </button>
        ) : (
          path
        )}
      </span>
    </li>
  );
}
