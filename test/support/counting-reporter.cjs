// Mocha's usual report, which also writes its counts to a file for `npm test` to add up.
const { reporters } = require('mocha');
const { writeFileSync } = require('node:fs');

module.exports = class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      const { passes: passed, failures: failed, pending: skipped } = runner.stats;
      writeFileSync(process.env.WHEELHOUSE_TEST_COUNTS, JSON.stringify({ passed, failed, skipped }));
    });
  }
};
