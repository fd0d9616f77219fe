import { useLayoutEffect, useState } from 'preact/hooks';
import { checkImageLimits, invalidImageMessage } from '../../shared/attachments';
import { messageOf } from '../../shared/errors';
import { useChat, type Chat } from '../host/chat-context';
import { onHostMessage } from '../host/host';

/** VS Code's own MIME type lists every dragged item. The standard type lists only the first. */
const URI_LISTS = ['application/vnd.code.uri-list', 'text/uri-list'];

const IDLE: UploadState = { uploading: 0 };

interface UploadState {
  /** The number of images that are being sent to the host. */
  readonly uploading: number;
  readonly error?: string;
}

export interface ImageInput extends UploadState {
  readonly dragging: boolean;
  readonly add: (files: readonly File[]) => void;
  readonly paste: (event: ClipboardEvent) => void;
  readonly dismissError: () => void;
}

/** Attaches pasted, dropped and picked images to the conversation that was shown when they were added. */
export function useImages(attached: number): ImageInput {
  const { id, request } = useChat();
  const [byConversation, setAll] = useState<Readonly<Record<string, UploadState>>>({});
  const { uploading, error } = byConversation[id] ?? IDLE;
  const setState = (change: (state: UploadState) => UploadState): void =>
    setAll((all) => ({ ...all, [id]: change(all[id] ?? IDLE) }));
  const [dragging, setDragging] = useState(false);

  function add(files: readonly File[]): void {
    if (files.length === 0) return;
    setState((state) => ({ uploading: state.uploading + files.length }));
    void uploadImages(files, attached + uploading, request)
      .catch(messageOf)
      .then((failure) =>
        setState((state) => ({ uploading: state.uploading - files.length, error: failure ?? state.error })),
      );
  }

  /** Text that comes with images is pasted as usual. */
  function paste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData('text/plain');
    const lines = text?.trim().split(/\r?\n|\r/) ?? [];
    // A file manager also copies the files' names as text. Do not paste those.
    const isOnlyNames =
      lines.length === files.length && files.every(({ name }, at) => lines[at]?.endsWith(name));
    if (isOnlyNames) event.preventDefault();
    add(files);
  }

  useLayoutEffect(() => {
    const listeners = new AbortController();
    const on = (type: 'dragenter' | 'dragover' | 'drop', handle: (data: DataTransfer) => void): void =>
      document.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.some((kind) => kind === 'Files' || kind === URI_LISTS[0])) return;
          event.preventDefault();
          // Otherwise VS Code's listener on the window would pass the drag to the editor area.
          event.stopPropagation();
          setDragging(type !== 'drop');
          handle(event.dataTransfer);
        },
        listeners,
      );
    on('dragenter', () => undefined);
    on('dragover', (data) => (data.dropEffect = 'copy'));
    on('drop', (data) => {
      const list = URI_LISTS.map((kind) => data.getData(kind)).find(Boolean) ?? '';
      if (data.files.length > 0) add([...data.files]);
      else request({ type: 'attachDropped', uris: list.split(/\r?\n/).filter(Boolean) });
    });
    const onLeave = ({ relatedTarget }: DragEvent): unknown => relatedTarget ?? setDragging(false);
    document.addEventListener('dragleave', onLeave, listeners);
    return () => listeners.abort();
  }, [attached, uploading, request]);

  const dismissError = (): void => void (error && setState((state) => ({ uploading: state.uploading })));
  return { uploading, error, dragging, add, paste, dismissError };
}

/** Resolves with the host's error message, if it rejected the images. */
async function uploadImages(
  files: readonly File[],
  attached: number,
  request: Chat['request'],
): Promise<string | undefined> {
  checkImageLimits(files, attached);
  const images = await Promise.all(
    files.map(async (file) => {
      const buffer = await file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} could not be read. Add a folder with @ or +.`);
      });
      const name = file.name || 'image';
      // Decode the image here: Codex silently drops one that it cannot decode, and tells only the model.
      const decoded = await createImageBitmap(new Blob([buffer])).catch(() => {
        throw new Error(invalidImageMessage(name));
      });
      decoded.close();
      return { name, bytes: new Uint8Array(buffer) };
    }),
  );
  const requestId = crypto.randomUUID();
  return new Promise((resolve) => {
    const stopListening = onHostMessage((message) => {
      if (message.type !== 'imagesTaken' || message.requestId !== requestId) return;
      stopListening();
      resolve(message.refusal);
    });
    request({ type: 'attachImages', requestId, images });
  });
}
