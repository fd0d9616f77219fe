import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { Conversation } from '../../src/services/conversations/conversation';
import { poll } from '../support/poll';
import { workspace } from './fixture';
import {
  extension,
  openTabs,
  run,
  sendToModel,
  startEndlessTurn,
  resetEditor,
  turnEnded,
  writeFile,
} from './extension-helpers';

describe('chat commands', () => {
  let conversation: Conversation;

  beforeEach(async () => (conversation = await resetEditor()));

  const tabLabelled = (label: string) =>
    poll(`the tab "${label}"`, () => openTabs().find((tab) => tab.label === label));

  it('starts a conversation in the open folder, never with the last one’s access', async () => {
    conversation.configure({ model: 'gpt-5.5', effort: 'high', access: 'full' });
    await run('wheelhouse.newConversation');

    const { id, folder, settings } = extension.exports.chats.current.state;
    assert.notEqual(id, conversation.id);
    assert.equal(folder, workspace);
    assert.deepEqual(settings, { model: 'gpt-5.5', effort: 'high', access: 'default' });
  });

  it('leaves the current conversation alone when a menu passes no row', async () => {
    await sendToModel(conversation, 'Keep me');
    await vscode.commands.executeCommand('wheelhouse.history.archive', undefined);
    assert.equal(conversation.state.archived, false);
  });

  it('stops only the current conversation', async () => {
    await startEndlessTurn(conversation, 'Hidden');
    const shown = await resetEditor();
    await startEndlessTurn(shown, 'Shown');
    await run('wheelhouse.stop');

    await turnEnded(shown, 'interrupted');
    assert.equal(conversation.state.activity, 'running');
    await conversation.stop();
    await turnEnded(conversation, 'interrupted');
  });

  it('asks before it stops a hidden conversation', async () => {
    await startEndlessTurn(conversation, 'Hidden');
    await resetEditor();
    let answered = false;
    void run('wheelhouse.stop').then(() => (answered = true));

    // No event says that the picker has its items.
    await poll('the choice', () => run('workbench.action.acceptSelectedQuickOpenItem').then(() => answered));
    await turnEnded(conversation, 'interrupted');
  });

  it('opens a conversation in one tab, whose title follows it', async () => {
    await run('wheelhouse.openInTab');
    await tabLabelled('New Conversation');
    await sendToModel(conversation, 'A first message that is too long for a tab');
    await tabLabelled('A first message that is too lo…');
    await run('wheelhouse.openInTab');
    await conversation.rename('Short');

    const tab = await tabLabelled('Short');
    assert.ok(tab.input instanceof vscode.TabInputWebview);
    assert.equal(openTabs().length, 1);
  });

  it('keeps a turn running when its tab is closed', async () => {
    await run('wheelhouse.newConversationInTab');
    const { chats } = extension.exports;
    const inTab = await poll('the tab', () => chats.current !== conversation && chats.current);
    await startEndlessTurn(inTab, 'In a tab');
    await vscode.window.tabGroups.close(await tabLabelled('In a tab'));

    await poll('the tab to close', () => !chats.isVisible(inTab));
    assert.equal(chats.current, conversation);
    assert.equal(inTab.state.activity, 'running');
    await inTab.stop();
  });

  it('targets the side panel after New Conversation, although a tab is the active editor', async () => {
    await run('wheelhouse.openInTab');
    await tabLabelled('New Conversation');
    await run('wheelhouse.newConversation');

    const { chats } = extension.exports;
    assert.notEqual(chats.panelConversation.id, conversation.id);
    assert.equal(chats.current.id, chats.panelConversation.id);
  });

  it('adds context to the tab that was used last, although the side panel is open too', async () => {
    await run('wheelhouse.newConversationInTab');
    const { chats } = extension.exports;
    const inTab = await poll('the tab', () => chats.current !== conversation && chats.current);
    const uri = writeFile('beside.txt', 'text\n');
    await tabLabelled('New Conversation');
    // Retry, because the new tab's focus request may still be pending and take the focus back once.
    await poll('the file to be active', async () => {
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Two });
      return vscode.window.tabGroups.activeTabGroup.viewColumn === vscode.ViewColumn.Two;
    });
    await run('wheelhouse.addFile', uri);

    assert.deepEqual(
      [inTab, conversation].map(({ state }) => state.attachments.length),
      [1, 0],
    );
    await run('wheelhouse.panel.findInConversation');
    assert.equal(chats.current, conversation, 'the side panel’s own menu means the side panel');
  });
});
