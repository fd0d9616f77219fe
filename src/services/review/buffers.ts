/** The editor's unsaved text. Paths are absolute, and bytes are as a save would write them. */
export interface Buffers {
  /** Returns nothing for a file that has no unsaved edits. */
  read(path: string): Promise<Buffer | undefined>;
  /** Makes the editor hold `bytes`, unsaved. The file on the disk may have just been changed. */
  replace(path: string, bytes: Buffer): Promise<void>;
}

/** For a process without an editor. */
export const NO_BUFFERS: Buffers = {
  read: () => Promise.resolve(undefined),
  replace: () => Promise.resolve(),
};
