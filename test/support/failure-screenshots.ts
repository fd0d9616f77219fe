// A mocha plugin that saves a picture of every open window when a test fails.
import type { Context } from 'mocha';
import { openWindows } from './editor-window';

export const mochaHooks = {
  async afterEach(this: Context): Promise<void> {
    if (this.currentTest?.state !== 'failed') return;
    // The report comes only at the end of a run, which may be far off.
    console.log(`      ${this.currentTest.err?.message.split('\n', 3).join(' ')}`);
    const title = this.currentTest.fullTitle().replace(/\W+/g, '-').slice(0, 100);
    for (const [index, window] of [...openWindows].entries()) {
      const saved = await window.screenshot(`failed-${title}-${index + 1}`).catch(String);
      console.log(`      Screenshot: ${saved}`);
    }
  },
};
