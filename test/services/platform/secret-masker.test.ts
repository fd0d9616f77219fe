import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CheckLog } from '../../../src/services/gate/checks/check-log';
import { looksSecret, SecretMasker } from '../../../src/services/platform/secret-masker';
import { tempDir } from '../../support/temp';

describe('secrets', () => {
  it('are recognized by name or by value', () => {
    const secret =
      'DB_PASS MYSQL_PWD PGPASSWORD STRIPE_KEY SECRET_KEY_BASE GH_TOKEN npm_config__authToken apiKey SENTRY_DSN SSH_AUTH_SOCK';
    const plain =
      'PATH PWD OLDPWD HOME GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 TOKENIZERS_PARALLELISM GOPRIVATE KEYBOARD BYPASS_CACHE SSH_ASKPASS SORT_KEY MAX_TOKENS AUTH_PROVIDER TOKEN_TTL';
    assert.deepEqual(
      secret.split(' ').filter((name) => !looksSecret(name, 'x')),
      [],
    );
    assert.deepEqual(
      plain.split(' ').filter((name) => looksSecret(name, 'x')),
      [],
    );
    const values = ['redis://:pw@host', 'ghp_0123456789abcdef', 'https://host:8080/a@b', 'plain'];
    assert.deepEqual(
      values.map((value) => looksSecret('X', value)),
      [true, true, false, false],
    );
  });

  it('are masked when escaped and line by line, and short ones only next to their name', () => {
    const secrets = new SecretMasker({
      A_TOKEN: 'a"b/c d&e',
      A_KEY: 'first line\nsecond line',
      PIN_PASS: '1234',
      URL: 'db://me:hunter22@db',
    });
    const text =
      'a\\"b/c d&e a%22b%2Fc%20d%26e | second line | PIN_PASS=1234, 1234 | hunter22 | ftp://you:other@host';
    assert.equal(
      secrets.mask(text).replaceAll('[redacted]', '#'),
      '# # | # | PIN_PASS=#, 1234 | # | ftp://you:#@host',
    );
  });

  it('reach no log, however the output is split into chunks', () => {
    const path = join(tempDir(), 'log');
    const value = fc.stringMatching(/^[A-Z][ -@]{5,30}Z$/);
    const around = fc
      .tuple(fc.constantFrom('a', 'a\n', '\r\n'), fc.nat(40_000))
      .map(([part, times]) => part.repeat(times));
    const property = fc.property(value, around, around, fc.nat(40), (secret, before, after, cut) => {
      const log = new CheckLog(path, new SecretMasker({ A_TOKEN: secret }));
      log.add(before + secret.slice(0, cut));
      log.add(secret.slice(cut) + after);
      log.close();
      assert.equal(readFileSync(path, 'utf8'), `${before}[redacted]${after}`);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
