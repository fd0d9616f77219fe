import lessThan from 'semver/functions/lt';

/** Older versions run commands in spite of a profile's deny rules, or silently truncate a message's context. */
export const OLDEST_VERSION = '0.177.3';

/** An external server is too old. Our own binary's version is checked before it starts. */
export class OldServerError extends Error {}

export function requireSupportedServer(userAgent: string): void {
  const version = /\/(\d+\.\d+\.\d+)/.exec(userAgent)?.[1];
  if (version && lessThan(version, OLDEST_VERSION))
    throw new OldServerError(
      `That server runs Codex ${version}, and Wheelhouse needs ${OLDEST_VERSION} or newer. Update it and start it again.`,
    );
}
