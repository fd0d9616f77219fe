import '@vscode/codicons/dist/codicon.css';
import { render } from 'preact';
import './controls/base.css';
import { App } from './app/app';
import { applyAppearance } from './app/appearance';
import { preventChordTyping } from './host/chords';
import { onHostMessage, postToHost, saveState } from './host/host';
import { INITIAL_STATE, reduceViewState } from './host/state';
import { setMenuConversation } from './controls/file-menu';
import { warmUpMarkdown } from './markdown/warm-up';

const root = document.getElementById('root') ?? document.body;
let state = INITIAL_STATE;
let frame: number | undefined;

function renderApp(): void {
  frame = undefined;
  render(<App state={state} />, root);
}

// Apply messages at once, not in the frame: a hidden page gets no frames, so they would pile up.
onHostMessage((message) => {
  if (message.type === 'show') {
    saveState({ conversationId: message.conversation.state.id });
    setMenuConversation(root, message.conversation.state.id);
  }
  applyAppearance(message);
  state = reduceViewState(state, message);
  frame ??= requestAnimationFrame(renderApp);
});

preventChordTyping();
renderApp();
postToHost({ type: 'ready' });
const reportFocus = (): void => postToHost({ type: 'pageFocus', hasFocus: document.hasFocus() });
for (const event of ['focus', 'blur']) window.addEventListener(event, reportFocus);
reportFocus();
warmUpMarkdown();

// Load the toolkit lazily: it is half the size of everything else, and reading and typing do not need it.
void import('./controls/toolkit');
