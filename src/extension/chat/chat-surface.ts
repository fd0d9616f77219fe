import * as vscode from 'vscode';
import type { ChatPort, ChatSession } from '../../services/chat/session';
import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import type { ActiveFileState } from '../../shared/composer';
import type { FromWebview, ToWebview } from '../../shared/messages';
import { isPageFocusMessage } from '../../shared/page-focus';
import { ActiveFileWatcher } from './attachments/active-file-watcher';
import { performEditorRequest } from './editor-requests';
import { opensPicker, pickFromChat } from './picker-focus';
import { onUnsavedChange, unsavedFiles } from './unsaved-files';

/** One webview that shows a conversation: the side panel, or an editor tab. */
export class ChatSurface {
  /** When it was last used, by `performance.now()`. A tab stays `active` even while the user types elsewhere. */
  usedAt = 0;
  hasFocus = false;
  private readonly session: ChatSession;
  private readonly subscriptions: vscode.Disposable;
  /** Only while the page is there to show the file. */
  private activeFile?: ActiveFileWatcher;
  private pageLoaded = false;
  private focusWhenLoaded = false;
  private postedUnsaved = '';

  constructor(
    private readonly host: vscode.WebviewView | vscode.WebviewPanel,
    conversation: Conversation,
    private readonly services: Services,
  ) {
    const port: ChatPort = {
      post: (message) => this.post(message),
      perform(request, sender) {
        const perform = (): Promise<void> => performEditorRequest(request, sender, services);
        return opensPicker(request) ? pickFromChat(perform) : perform();
      },
    };
    this.session = services.openChat(port, conversation);
    const onVisibility: vscode.Event<unknown> =
      'reveal' in host ? host.onDidChangeViewState : host.onDidChangeVisibility;
    this.subscriptions = vscode.Disposable.from(
      this.session,
      this.session.onReady(() => this.onPageReady()),
      host.webview.onDidReceiveMessage((message: unknown) => this.receive(message)),
      onVisibility(() => this.onVisibilityChange()),
      onUnsavedChange(() => this.postUnsaved()),
      { dispose: () => this.activeFile?.dispose() },
    );
    host.onDidDispose(() => void this.subscriptions.dispose());
  }

  get conversation(): Conversation {
    return this.session.conversation;
  }

  get visible(): boolean {
    return this.host.visible;
  }

  show(conversation: Conversation): void {
    const isOther = conversation !== this.conversation;
    this.session.show(conversation);
    if (isOther) this.watchActiveFile();
    this.postUnsaved();
  }

  focusComposer(): void {
    this.usedAt = performance.now();
    if (this.pageLoaded) this.post({ type: 'focusComposer' });
    else this.focusWhenLoaded = true;
  }

  openFind(): void {
    this.post({ type: 'find' });
  }

  private receive(message: unknown): void {
    if (isPageFocusMessage(message)) return void (this.hasFocus = message.hasFocus);
    // The page sends `ready` by itself. Every other message results from a user action.
    if ((message as Partial<FromWebview> | undefined)?.type !== 'ready') this.usedAt = performance.now();
    void this.session.receive(message);
  }

  /** VS Code destroys the page of a hidden webview. */
  private onVisibilityChange(): void {
    if ('active' in this.host && this.host.active) this.usedAt = performance.now();
    if (this.host.visible) {
      this.session.connect();
      if (!this.activeFile) this.watchActiveFile();
      return;
    }
    this.pageLoaded = false;
    this.hasFocus = false;
    this.watchActiveFile();
    this.session.disconnect();
  }

  private onPageReady(): void {
    this.pageLoaded = true;
    this.postedUnsaved = '';
    this.postUnsaved();
    this.watchActiveFile();
    // A page that loads slowly must not steal the focus from an editor that the user has since moved to.
    const lostFocus = 'active' in this.host && !this.host.active;
    if (this.focusWhenLoaded && !lostFocus) this.focusComposer();
    this.focusWhenLoaded = false;
  }

  private watchActiveFile(): void {
    const post = (activeFile?: ActiveFileState): void => this.post({ type: 'activeFile', activeFile });
    this.activeFile?.dispose();
    this.activeFile = this.host.visible
      ? new ActiveFileWatcher(this.conversation, this.services.codex.setup, post)
      : undefined;
  }

  private postUnsaved(): void {
    const paths = unsavedFiles(this.conversation.state.folder).map(({ fileName }) => fileName);
    const key = paths.join('\0');
    if (key !== this.postedUnsaved) this.post({ type: 'unsaved', paths });
    this.postedUnsaved = key;
  }

  private post(message: ToWebview): void {
    void this.host.webview.postMessage(message);
  }
}
