// A mocha plugin for files whose tests share an editor: after a failure, the rest of that file is skipped.
import type { Context } from 'mocha';

const failedFiles = new Set<string | undefined>();

export const mochaHooks = {
  beforeEach(this: Context): void {
    if (failedFiles.has(this.currentTest?.file)) this.skip();
  },
  afterEach(this: Context): void {
    if (this.currentTest?.state === 'failed') failedFiles.add(this.currentTest.file);
  },
};
