import lessThan from 'semver/functions/lt';

/** Older ones run commands past a profile's deny rules, or silently cut the context of a message. */
export const OLDEST_VERSION = '0.177.3';

/** A server that somebody else started is too old. Ours is checked before it starts. */
export class OldServerError extends Error {}

export function requireSupportedServer(userAgent: string): void {
  const version = /\/(\d+\.\d+\.\d+)/.exec(userAgent)?.[1];
  if (version && lessThan(version, OLDEST_VERSION))
    throw new OldServerError(
      `That server runs Codex ${version}, and Wheelhouse needs ${OLDEST_VERSION} or newer. Update it and start it again.`,
    );
}
