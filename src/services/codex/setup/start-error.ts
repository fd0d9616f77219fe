/** Codex cannot start until the user changes something. */
export class StartError extends Error {
  constructor(
    /** `install` is a fault of the program that a download mends. */
    readonly about: 'binary' | 'install' | 'home' | 'proxy',
    readonly title: string,
    /** What is wrong, and the way forward. */
    readonly detail: string,
    /** A command to run, or what the program printed. */
    readonly code?: string,
  ) {
    // A banner has a button for this.
    const remedy = about === 'install' && 'To download Codex, run "wheelhouse codex install".';
    super([`${title}.`, detail, code, remedy].filter(Boolean).join(' '));
  }
}
