import fc from 'fast-check';
import assert from 'node:assert/strict';
import { redact } from '../../src/shared/redact';

const CONTEXTS: ((secret: string) => string)[] = [
  (secret) => `Incorrect API key provided: sk-proj-${secret}.`,
  (secret) => `Authorization: Bearer ${secret}`,
  (secret) => `proxy-authorization: Basic ${secret}`,
  (secret) => `{"refresh_token":"${secret}","ok":true}`,
  (secret) => JSON.stringify(JSON.stringify({ apiKey: secret })),
  (secret) => `experimental_bearer_token = "${secret} and more"`,
  (secret) => `AWS_SECRET_ACCESS_KEY=${secret}`,
  (secret) => `via http://ada:p@${secret}@proxy.test:8080/`,
  (secret) => `GET /auth/callback?code=${secret}&state=${secret}`,
  (secret) => `got eyJhbGciOiJub25lIn0.${secret}.${secret}`,
];

describe('redact', () => {
  it('hides secrets in common log formats', () => {
    const secret = fc.stringMatching(/^[A-Za-z0-9_-]{16,60}$/);
    const property = fc.property(
      secret,
      fc.constantFrom(...CONTEXTS),
      fc.lorem(),
      (value, context, before) => {
        const shown = redact(`${before} ${context(value)}`);
        return shown.startsWith(before) && !shown.includes(value);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('keeps text that is useful for diagnosis', () => {
    assert.equal(redact('http://ada:pw@proxy.test:8080/x'), 'http://[redacted]@proxy.test:8080/x');
    for (const line of [
      'input_tokens=120 model_auto_compact_token_limit = 9000',
      'npm install -g @openai/codex@latest',
      '/home/ada/task-management-app/config.toml:2:7: extra `=`',
      'file:///work/node_modules/@openai/codex exited with code=1',
    ]) {
      assert.equal(redact(line), line);
    }
  });

  it('stays quick on a long line', () => {
    const started = performance.now();
    for (const unit of ['a', 'a-', 'token', '://', 'eyJ']) redact(unit.repeat(50_000));
    assert.ok(performance.now() - started < 3000);
  });
});
