import type { CaptureReader } from '../../../services/chat/composer';
import { readUncommittedChanges } from '../../../services/platform/git/uncommitted-changes';
import { captureAttachment, MAX_CAPTURE_CHARS } from '../../../shared/attachments';
import { count } from '../../../shared/format';
import { captureProblems, captureTerminal } from '../../editor-state/captures';
import type { EditorRuntime } from '../../runtime/editor-runtime';

export function captureReader(runtime: EditorRuntime): CaptureReader {
  return async (source, conversation) => {
    if (source === 'problems') return captureProblems(conversation);
    if (source === 'terminal') return captureTerminal(runtime.terminals);
    const { folder } = conversation.state;
    const { files, text } = await readUncommittedChanges(runtime.services.git, folder, {
      maxChars: MAX_CAPTURE_CHARS,
      deniedAmong: (paths) => conversation.deniedAmong(paths),
    });
    return captureAttachment({ source, path: folder, name: `Changes in ${count(files, 'file')}`, text });
  };
}
