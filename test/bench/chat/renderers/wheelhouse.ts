import '@vscode/codicons/dist/codicon.css';
import { h, render } from 'preact';
import '../../../../src/webview/controls/base.css';
import { ReplyCard } from '../../../../src/webview/cards/messages/reply-card';
import type { Mount } from './renderer';

export const mount: Mount = (element) => ({
  update(text, _chunk, streaming) {
    const item = { kind: 'reply', id: 'answer', text, status: streaming ? 'running' : 'done' } as const;
    render(h(ReplyCard, { item, copyable: !streaming }), element);
  },
  unmount: () => render(null, element),
});
