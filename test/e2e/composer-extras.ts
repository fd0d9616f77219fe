// Part of composer.test.ts, whose editor it shares.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { violationsIn } from '../support/accessibility';
import type { ChatPage } from '../support/chat-page';
import { newChat, reloadChat } from '../support/chat-page';
import { imagesIn, png } from '../support/images';
import { gate, text } from '../support/replies';
import type { Responder } from '../support/scripted-model';
import type { WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

export const EXTRAS_FILES = {
  'src/billing/invoice.ts': '',
  'src/billing/invoice-lines.ts': '',
  '.agents/skills/release/SKILL.md': '---\nname: release\ndescription: Cuts a release\n---\nTag it twice.',
};

/** Only one conversation gets a generated title and suggestion, so that the others keep their titles. */
export const extrasHints: Responder = ({ body }) =>
  JSON.stringify(body).includes('totals are wrong')
    ? text(JSON.stringify({ title: 'Fix the totals', suggestion: 'Run the tests and commit' }))
    : undefined;

export function composerExtras(session: () => { editor: WheelhouseEditor; chat: ChatPage }): void {
  const lastBody = () => session().editor.model.requests.at(-1)!.body;

  const waitForThumbnails = ({ frame }: ChatPage, within: string, count: number) =>
    frame.waitForFunction(
      ([selector, wanted]) =>
        [...document.querySelectorAll<HTMLImageElement>(`${selector} img`)].filter(
          (image) => image.naturalWidth > 0,
        ).length === wanted,
      [within, count] as const,
    );

  /** Pastes through the real clipboard. */
  async function paste(image: Buffer, words?: string) {
    const { editor, chat } = session();
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await editor.page.evaluate(
      (given) => {
        const parts = { 'image/png': new Blob([new Uint8Array(given.bytes)], { type: 'image/png' }) };
        return navigator.clipboard.write([
          new ClipboardItem(given.words ? { ...parts, 'text/plain': given.words } : parts),
        ]);
      },
      { bytes: [...image], words },
    );
    await chat.input.press('Control+V');
  }

  /** Drops a file. With `slow`, reading it ends only at the page's next `finish-reading` event. */
  const drop = ({ input }: ChatPage, name: string, bytes: Buffer, slow = false) =>
    input.evaluate(
      (box, given) => {
        const file = new File([new Uint8Array(given.bytes)], given.name, { type: 'image/png' });
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(file);
        if (given.slow) {
          const reading = file.arrayBuffer();
          const held = new Promise((resolve) => addEventListener('finish-reading', resolve, { once: true }));
          Object.assign(file, Object.fromEntries([['arrayBuffer', () => held.then(() => reading)]]));
        }
        box.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      { name, bytes: [...bytes], slow },
    );
  const finishReading = ({ frame }: ChatPage) =>
    frame.evaluate(() => dispatchEvent(new Event('finish-reading')));

  it('sends pasted, picked and dropped images with no text, and shows them after a reload', async () => {
    const { editor, chat } = session();
    editor.model.push(text('Three squares.'));
    await paste(png(255));
    await waitForThumbnails(chat, '.composer', 1);
    await chat.button('Add').click();
    const [chooser] = await Promise.all([
      editor.page.waitForEvent('filechooser'),
      chat.frame.getByRole('menuitem', { name: 'Images…' }).click(),
    ]);
    await chooser.setFiles({ name: 'green.png', mimeType: 'image/png', buffer: png(0, 255) });
    await waitForThumbnails(chat, '.composer', 2);
    await drop(chat, 'notes.png', Buffer.from('Only text'));
    await chat.frame.getByRole('alert').getByText('notes.png is not a PNG').waitFor();
    await drop(chat, 'half.png', png(7).subarray(0, 50));
    await chat.frame
      .getByRole('alert')
      .getByText(/^half.png .* is damaged/)
      .waitFor();

    await drop(chat, 'blue.png', png(0, 0, 255), true);
    await chat.input.press('Enter');
    await chat.frame.getByRole('listitem', { name: 'Adding images' }).waitFor();
    await finishReading(chat);
    await chat.waitForReply('Three squares.');
    assert.deepEqual(imagesIn(lastBody()).slice(1), [png(0, 255), png(0, 0, 255)]);
    await waitForThumbnails(await reloadChat(editor, chat), '.user-message', 3);
  });

  it('adds a slow-loading image to its own conversation after the user has switched to another', async () => {
    const { editor, chat } = session();
    await paste(png(50), 'Slow picture');
    await waitForThumbnails(chat, '.composer', 1);
    await drop(chat, 'late.png', png(99), true);
    const next = await newChat(editor);
    await next.waitForDraft('');
    await finishReading(next);
    await next.input.fill('Another draft');
    await workbench(editor)
      .historyRow(/^Another draft/)
      .waitFor();
    assert.equal(await next.frame.locator('.thumbnail').count(), 0);
    await workbench(editor)
      .historyRow(/^Slow picture/)
      .click();
    await waitForThumbnails(chat, '.composer', 2);
  });

  it('takes an image and a folder from the Explorer', async () => {
    const { editor, chat } = session();
    writeFileSync(join(editor.workspace, 'logo.png'), png(200, 120));
    const uris = ['logo.png', 'src'].map(
      (name) => `vscode-remote://here${pathToFileURL(join(editor.workspace, name)).pathname}`,
    );
    await chat.input.evaluate((box, list) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.setData('application/vnd.code.uri-list', list);
      box.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, uris.join('\r\n'));
    await waitForThumbnails(chat, '.composer', 1);
    await chat.button('src').locator('.codicon-folder').waitFor();
  });

  it('picks a skill and a file, plans and compacts, by keyboard', async () => {
    const { editor, chat } = session();
    const { keyboard } = editor.page;
    const option = (name: RegExp, selected?: boolean) => chat.frame.getByRole('option', { name, selected });
    const summary = gate();
    editor.model.push(text('Planned.'), [summary.step, text('Summary.')]);
    await keyboard.type('/');
    await option(/^release Cuts a release/).waitFor();
    await keyboard.press('Shift+Tab');
    await option(/^compact/, false).waitFor();
    assert.deepEqual(await violationsIn(chat.frame), []);
    await keyboard.type('pla');
    await keyboard.press('Enter');
    await chat.frame.getByRole('button', { name: 'Plan mode', pressed: true }).waitFor();
    await keyboard.type('/rele');
    await keyboard.press('Enter');
    await chat.button('Remove release').waitFor();
    await keyboard.type('Check @invoice');
    await option(/^invoice/)
      .nth(1)
      .waitFor();
    await keyboard.press('ArrowDown');
    const active = option(/^invoice/, true);
    assert.equal(await chat.input.getAttribute('aria-activedescendant'), await active.getAttribute('id'));
    const name = await active.locator('.truncate').first().innerText();
    await keyboard.press('Tab');
    await chat.waitForDraft(`Check @${name} `);
    await keyboard.press('Enter');
    await chat.waitForReply('Planned.');
    for (const part of ['Tag it twice', 'Plan Mode', join('src', 'billing', name)])
      assert.ok(JSON.stringify(lastBody()).includes(part), part);

    await keyboard.type('/compact');
    await option(/^compact Context: \d+% used/, true).waitFor();
    await keyboard.press('Enter');
    await chat.waitForText('Compacting the context…');
    summary.open();
    await chat.waitForText('Compacted the context');
    assert.equal(await chat.userMessages.count(), 1);
  });

  it('names the conversation, suggests a message that Tab accepts, and removes the project', async () => {
    const { editor, chat } = session();
    editor.model.push(text('Fixed.'));
    await chat.send('The totals are wrong');
    await chat.frame.getByPlaceholder('Run the tests and commit').waitFor();
    await workbench(editor)
      .historyRow(/^Fix the totals/)
      .waitFor();
    await editor.page.keyboard.press('Tab');
    await chat.waitForDraft('Run the tests and commit');
    await chat.input.fill('');
    assert.match((await chat.input.getAttribute('placeholder'))!, /^Ask Codex/);

    await chat.button(/^Project:/).click();
    await workbench(editor).picker.getByText('No project').click();
    await chat.button('Project: none').waitFor();
  });
}
