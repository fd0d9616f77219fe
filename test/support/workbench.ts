// The parts of VS Code around the chat.
import type { Locator } from 'playwright-core';
import type { EditorWindow } from './editor-window';
import { poll } from './poll';

export function workbench({ page }: EditorWindow) {
  const picker = page.locator('.quick-input-widget');
  const history = page.getByRole('tree', { name: /History/ });
  /** By its accessible name, such as "Fix the test, running". */
  const historyRow = (name: string | RegExp) => history.getByRole('treeitem', { name, exact: true });

  return {
    picker,
    pickerInput: picker.locator('input[type=text]'),
    historyRow,
    /** The number on Wheelhouse's icon in the activity bar. */
    badge: page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Wheelhouse/ })
      .locator('.badge-content'),
    notification: (text: string) => page.locator('.notification-toast').filter({ hasText: text }),
    editorTab: (name: string) => page.locator('.tabs-container').getByRole('tab').filter({ hasText: name }),

    /** The labels of History's rows, indented by two spaces a level. */
    historyOutline: () =>
      history
        .getByRole('treeitem')
        .evaluateAll((rows) =>
          rows
            .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
            .map(
              (row) => '  '.repeat(Number(row.ariaLevel) - 1) + row.querySelector('.label-name')?.textContent,
            ),
        ),

    async openFile(name: string): Promise<void> {
      await page.keyboard.press('F1');
      await picker.locator('input[type=text]').fill(name);
      await picker.locator('.label-name').getByText(name, { exact: true }).first().click();
      await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },

    async chooseFromMenu(target: Locator, label: string): Promise<void> {
      await target.click({ button: 'right' });
      const item = page.getByRole('menuitem', { name: label, exact: true });
      // A menu ignores the mouse for its first moments, but not the keyboard.
      await item.hover();
      await poll(`"${label}" to have the focus`, () => item.evaluate((element) => element.matches(':focus')));
      await page.keyboard.press('Enter');
    },
  };
}
