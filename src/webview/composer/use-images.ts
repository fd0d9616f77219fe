import { useLayoutEffect, useState } from 'preact/hooks';
import { checkImageLimits, notAnImage } from '../../shared/attachments';
import { messageOf } from '../../shared/errors';
import { useChat, type Chat } from '../host/chat-context';
import { onHostMessage } from '../host/host';

/** VS Code's own MIME type lists every dragged item. The standard type lists only the first. */
const URI_LISTS = ['application/vnd.code.uri-list', 'text/uri-list'];

const IDLE: Progress = { arriving: 0 };

interface Progress {
  /** The number of images that are being sent to the host. */
  readonly arriving: number;
  readonly refusal?: string;
}

export interface ImageIntake extends Progress {
  readonly dragging: boolean;
  readonly take: (files: readonly File[]) => void;
  readonly paste: (event: ClipboardEvent) => void;
  readonly dismissRefusal: () => void;
}

/** Attaches pasted, dropped and picked images to the conversation that was shown when they were added. */
export function useImages(attached: number): ImageIntake {
  const { id, request } = useChat();
  const [byConversation, setAll] = useState<Readonly<Record<string, Progress>>>({});
  const { arriving, refusal } = byConversation[id] ?? IDLE;
  const setState = (change: (state: Progress) => Progress): void =>
    setAll((all) => ({ ...all, [id]: change(all[id] ?? IDLE) }));
  const [dragging, setDragging] = useState(false);

  function take(files: readonly File[]): void {
    if (files.length === 0) return;
    setState((state) => ({ arriving: state.arriving + files.length }));
    void handOver(files, attached + arriving, request)
      .catch(messageOf)
      .then((refused) =>
        setState((state) => ({ arriving: state.arriving - files.length, refusal: refused ?? state.refusal })),
      );
  }

  /** Text that comes with images is pasted as usual. */
  function paste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])];
    const lines =
      event.clipboardData
        ?.getData('text/plain')
        .trim()
        .split(/\r?\n|\r/) ?? [];
    // A file manager also copies the files' names as text. Do not paste those.
    const isOnlyNames =
      lines.length === files.length && files.every(({ name }, at) => lines[at]?.endsWith(name));
    if (isOnlyNames) event.preventDefault();
    take(files);
  }

  useLayoutEffect(() => {
    const listening = new AbortController();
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
        listening,
      );
    on('dragenter', () => undefined);
    on('dragover', (data) => (data.dropEffect = 'copy'));
    on('drop', (data) => {
      const list = URI_LISTS.map((kind) => data.getData(kind)).find(Boolean) ?? '';
      if (data.files.length > 0) take([...data.files]);
      else request({ type: 'attachDropped', uris: list.split(/\r?\n/).filter(Boolean) });
    });
    document.addEventListener(
      'dragleave',
      ({ relatedTarget }) => relatedTarget ?? setDragging(false),
      listening,
    );
    return () => listening.abort();
  }, [attached, arriving, request]);

  const dismissRefusal = (): void => void (refusal && setState((state) => ({ arriving: state.arriving })));
  return { arriving, refusal, dragging, take, paste, dismissRefusal };
}

/** Resolves with the host's error message, if it rejected the images. */
async function handOver(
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
        throw new Error(notAnImage(name));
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
