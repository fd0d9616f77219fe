// What the extension host loads to run the suite. Plain JavaScript, because it turns TypeScript on.
require('../../scripts/before-tsx.cjs');
const { Mocha } = require('mocha');
const { findSourceMap } = require('node:module');
const { parseArgs } = require('node:util');
const { register } = require('tsx/cjs/api');
const reporter = require('../support/counting-reporter.cjs');

const MOCHA_OPTIONS = {
  bail: { type: 'boolean', short: 'b' },
  fgrep: { type: 'string', short: 'f' },
  grep: { type: 'string', short: 'g' },
  invert: { type: 'boolean', short: 'i' },
  timeout: { type: 'string', short: 't', default: '60000' },
};

exports.run = async function run() {
  const { files, mochaOptions } = JSON.parse(process.env.WHEELHOUSE_TEST_SUITE);
  const { values } = parseArgs({ args: mochaOptions, options: MOCHA_OPTIONS });
  register();
  Error.prepareStackTrace = (error, frames) => [error, ...frames.map(describeFrame)].join('\n    at ');
  const rootHooks = await require('./fixture.ts').startFixture();
  const mocha = new Mocha({ ...values, reporter, rootHooks, slow: 10_000 });
  for (const file of files) mocha.addFile(file);
  const failures = await new Promise((resolve) => mocha.run(resolve));
  // A string, because the host would print an Error's stack below mocha's own report.
  if (failures > 0) throw `${failures} failed in the extension host.`;
};

/** The host formats stack traces itself, without source maps, which would put every failure on line 2. */
function describeFrame(frame) {
  const file = frame.getFileName();
  const origin = file && findSourceMap(file)?.findOrigin(frame.getLineNumber(), frame.getColumnNumber());
  return origin?.fileName ? `${origin.fileName}:${origin.lineNumber}:${origin.columnNumber}` : String(frame);
}
