// Chooses from VS Code's context menus. A menu closes when the chat takes the focus, which on a busy
// machine can come seconds late, so the page itself chooses the entry as soon as the menu is there.
import type { Locator } from 'playwright-core';

const MENU_TIMEOUT_MS = 30_000;
const OPEN_EVENT = 'test-open-menu';

/** For an element that a refresh does not reuse, such as a link in the chat. */
export function chooseByRightClick(target: Locator, label: string): Promise<void> {
  return choose(target, label, () => target.click({ button: 'right' }));
}

/**
 * A refresh gives a row's element to another row, and can come between Playwright's search and its click.
 * `dispatchEvent` searches and acts in one step, but cannot make a `contextmenu` event that has a position.
 */
export async function chooseOnListRow(row: Locator, label: string): Promise<void> {
  await row.waitFor();
  await row.page().evaluate(openMenuOn, OPEN_EVENT);
  await choose(row, label, () => row.dispatchEvent(OPEN_EVENT));
}

async function choose(target: Locator, label: string, open: () => Promise<void>): Promise<void> {
  await using watch = await target.page().evaluateHandle(chooseFromNextMenu, label);
  await open();
  const problem = await watch.evaluate(
    ({ result }, timeout) =>
      Promise.race([result, new Promise((resolve) => setTimeout(resolve, timeout, 'No menu opened.'))]),
    MENU_TIMEOUT_MS,
  );
  if (problem) throw new Error(`Could not choose "${label}" on ${target}. ${problem}`);
}

/** Runs in the page. */
function openMenuOn(type: string): void {
  document.addEventListener(
    type,
    ({ target }) => {
      const row = target as HTMLElement;
      const { x, y, width, height } = row.getBoundingClientRect();
      const position = { clientX: x + width / 2, clientY: y + height / 2 };
      row.dispatchEvent(
        new MouseEvent('contextmenu', { ...position, button: 2, bubbles: true, cancelable: true }),
      );
    },
    { once: true },
  );
}

/** Runs in the page. The result is what went wrong, if anything did. */
function chooseFromNextMenu(label: string) {
  const { promise: result, resolve } = Promise.withResolvers<string | undefined>();
  const observer = new MutationObserver(() => {
    const items = [...document.querySelectorAll<HTMLElement>('.context-view .monaco-menu [role=menuitem]')];
    if (items.length === 0) return;
    observer.disconnect();
    const enabled = items.filter((item) => item.checkVisibility() && item.ariaDisabled !== 'true');
    const labels = enabled.map((item) => item.querySelector('.action-label')?.textContent);
    const item = enabled[labels.indexOf(label)];
    if (!item) return resolve(`The menu has: ${labels.join(', ')}.`);
    // A menu ignores clicks for its first moments, but not the keyboard.
    // The oldest editor follows the pointer by the first of these events, and newer ones by the second.
    for (const type of ['mouseover', 'mousemove'])
      item.dispatchEvent(new MouseEvent(type, { bubbles: true, movementX: 1 }));
    if (!item.matches(':focus')) return resolve('The entry did not take the focus.');
    item.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, keyCode: 13 }));
    resolve(undefined);
  });
  observer.observe(document.body, { childList: true, subtree: true });
  return { result };
}
