import { patch } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';

const THREE_HUNKS = `*** Update File: scripts/receipt.js
@@
 import { formatMoney } from '../src/money.js';
 
+const LABEL_WIDTH = 18;
+const LINE_DELAY_MS = 600;
+
 const cart = [
@@
-const row = (label, cents) => label.padEnd(18) + formatMoney(cents).padStart(8);
+const row = (label, cents) => label.padEnd(LABEL_WIDTH) + formatMoney(cents).padStart(8);
@@
-  await sleep(600);
+  await sleep(LINE_DELAY_MS);
*** Add File: CHANGELOG.md
+# Changelog
+
+- Removed last year's prices.`;

const SUMMARY = `I named two numbers in [receipt.js](scripts/receipt.js), started a changelog, and used the shell to rename one file and delete another. The card below lists all of it.

- **Review** opens every change. \`receipt.js\` has three hunks, which you can keep or undo one by one from Source Control.
- **Undo** takes the whole turn back, the shell's work included, and needs no Git. **Redo** brings it back.`;

export const tidy: Scene = {
  example: 'Tidy up the project',
  shows: 'shell edits and a patch with three hunks, to review, undo and redo',
  keywords: /\b(tidy|clean|undo|hunk)/i,
  *play() {
    const patched = yield [remark('I’ll name the magic numbers first.'), patch(THREE_HUNKS)];
    if (!succeeded(patched))
      return answer('The patch was not applied. If I tidied up before, undo that turn and ask again.');

    // PowerShell knows both commands too.
    const moved = yield [remark('Now the stray files.'), run('mv TODO.txt TODO.md')];
    const removed = yield run('rm old-prices.csv');
    return succeeded(moved) && succeeded(removed)
      ? answer(SUMMARY)
      : answer('The patch was applied, but a command failed. The card below lists what did change.');
  },
};
