import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import { poll } from './poll';

/** What axe-core finds wrong with a page, one line for each element. */
export async function violationsIn(frame: Frame): Promise<string[]> {
  if (!(await frame.evaluate("'axe' in window"))) await frame.evaluate(axe.source);
  const { violations }: axe.AxeResults = await frame.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, any }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`),
  );
}

/** Presses Tab or Shift+Tab until the control with this name has the focus. */
export async function tabTo(frame: Frame, name: RegExp, key: 'Tab' | 'Shift+Tab'): Promise<void> {
  await poll(`the focus to reach ${name}`, async () => {
    await frame.page().keyboard.press(key);
    const focused = await frame.evaluate(() =>
      document.hasFocus() ? (document.activeElement?.ariaLabel ?? document.activeElement?.textContent) : '',
    );
    return name.test(focused ?? '');
  });
}

/** Starts recording each change of a live region, which is what a screen reader speaks. */
export async function listen(frame: Frame): Promise<() => Promise<string[]>> {
  const spoken = await frame.evaluateHandle(() => {
    const texts: string[] = [];
    const live = '[role=status], [role=alert], [role=log], [aria-live]';
    new MutationObserver((changes) => {
      const regions = changes.flatMap(({ target, addedNodes }) =>
        [target, ...addedNodes].map((node) =>
          (node instanceof Element ? node : node.parentElement)?.closest(live),
        ),
      );
      for (const region of new Set(regions))
        if (region?.textContent && region.ariaLive !== 'off') texts.push(region.textContent);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return texts;
  });
  return () => spoken.jsonValue();
}
