import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { Mount } from './renderer';

export function inReact(view: (text: string, streaming: boolean) => ReactNode): Mount {
  return (element) => {
    const root = createRoot(element);
    return {
      update: (text, _chunk, streaming) => flushSync(() => root.render(view(text, streaming))),
      unmount: () => root.unmount(),
    };
  };
}
