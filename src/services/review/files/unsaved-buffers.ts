/** The editor's unsaved text. Paths are absolute, and bytes are as a save would write them. */
export interface UnsavedBuffers {
  /** Returns nothing for a file that has no unsaved edits. */
  read(path: string): Promise<Buffer | undefined>;
  /** Sets the editor's unsaved text to `bytes`. The file on disk may have just changed. */
  replace(path: string, bytes: Buffer): Promise<void>;
}

export const NO_BUFFERS: UnsavedBuffers = {
  read: () => Promise.resolve(undefined),
  replace: () => Promise.resolve(),
};
