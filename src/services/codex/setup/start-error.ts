/** Codex cannot start until the user changes something. */
export class StartError extends Error {
  constructor(
    /** `install` means a problem with the binary that a download would fix. */
    readonly about: 'binary' | 'install' | 'home' | 'proxy',
    readonly title: string,
    /** What is wrong, and how to fix it. */
    readonly detail: string,
    /** A command to run, or what the program printed. */
    readonly code?: string,
  ) {
    // Only the plain message needs this hint: the banner has a button for it.
    const remedy = about === 'install' && 'To download Codex, run "wheelhouse codex install".';
    super([`${title}.`, detail, code, remedy].filter(Boolean).join(' '));
  }
}

/** There has never been a Codex here, so nothing has gone wrong yet. */
export class NotInstalledError extends StartError {
  constructor() {
    const detail = 'Wheelhouse can download it from OpenAI’s releases on GitHub, and keep it up to date.';
    super('install', 'Codex is not installed', detail);
  }
}
