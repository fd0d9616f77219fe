import { ContentStore } from '../../../src/services/review/files/content';

/** Calls `step` before each path that an undo or a redo writes with these contents. */
export function beforeEachWrite(contents: ContentStore, step: () => unknown): void {
  contents.loadEach = async function* (items, entryOf) {
    for await (const loaded of ContentStore.prototype.loadEach.call(contents, items, entryOf)) {
      step();
      yield loaded as never;
    }
  };
}
