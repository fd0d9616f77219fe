export const REDACTED = '[redacted]';
const SECRET_NAME =
  /[\w-]{0,40}(?:api[_-]?key|token|secret|password|authorization|cookie)(?:(?:_access)?[_-]?key)?/.source;
const VALUE = /(?:\\?"[^"\n]*"|'[^'\n]*'|(?:(?:Bearer|Basic) )?[^\s"',;&]+)/.source;

/** Each pattern's first group is kept, so that a reader can still see what kind of secret was there. */
const SECRETS = [
  new RegExp(`\\b(${SECRET_NAME}\\\\?["']? ?[:=] ?)${VALUE}`, 'gi'),
  /\b(Bearer )[\w.~+/=-]{8,}/g,
  /([?&](?:code|state|key|sig|signature)=)[^\s&"']+/gi,
  /(:\/\/)[^\s/"']+(?=@)/g,
  /\b(sk-|gh[pousr]_|github_pat_|xox[abprs]-)[\w*-]{8,}/g,
  /\b()eyJ[\w-]{4,}\.[\w-]{4,}\.[\w-]*/g,
];

/** Hides API keys, tokens and passwords in text that people will read and pass on. */
export function redact(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${REDACTED}`), text);
}
