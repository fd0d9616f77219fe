/** Names the folder that the hook writes to. The hook removes it once a runner has started. */
export const RESULTS_VARIABLE = 'WHEELHOUSE_TEST_RESULTS';
/** Set in an experiment, where failures are expected and may leave a server running. */
export const EXPERIMENT_VARIABLE = 'WHEELHOUSE_EXPERIMENT';

/**
 * Loaded into each Node process of a check by `--require`. It asks Jest and Vitest for their JSON report, and only
 * listens to Mocha and node:test, whose reporters stay as they are. It must run on any version of Node.
 */
export const NODE_HOOK = String.raw`'use strict';
const { EventEmitter } = require('events');
const { openSync, readdirSync, readFileSync, realpathSync, writeFileSync, writeSync } = require('fs');
const { join, resolve } = require('path');
const { stringify } = JSON;
const folder = process.env.${RESULTS_VARIABLE};
const base = folder && join(folder, Date.now() + '-' + process.pid);

// Programs that the tests start, such as a runner on a fixture, are not the project's tests.
function stopInheriting() {
  delete process.env.${RESULTS_VARIABLE};
  const others = (process.env.NODE_OPTIONS || '').replace(/ ?--require "[^"]*wheelhouse-hook\.cjs"/, '');
  if (others) process.env.NODE_OPTIONS = others;
  else delete process.env.NODE_OPTIONS;
}

function askForJson(conflicts, options) {
  if (process.argv.slice(2).some((arg) => conflicts.test(arg))) return;
  stopInheriting();
  writeFileSync(base + '.json', '');
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options);
}

// A reporter on the command line replaces those of the configuration, so the built-in ones there are named again.
function vitestReporters() {
  const configs = readdirSync('.').filter((name) => /^vite(st)?\.config\./.test(name));
  const text = configs.map((name) => readFileSync(name, 'utf8').replace(/coverage\s*:\s*\{[^}]*\}/, '')).join();
  const listed = text.split(/\breporters\s*:/).slice(1).join().slice(0, 500);
  const names = listed.match(/(?<=['"])(verbose|dot|json|junit|tap|tap-flat|html|blob)(?=['"])/g) || [];
  return [...new Set(['default', ...names])].map((name) => '--reporter=' + name);
}

function recorder() {
  stopInheriting();
  const file = openSync(base + '.jsonl', 'a');
  return (entry, error) => {
    const failure = error && { message: String(error.message || error), trace: String(error.stack || '') };
    writeSync(file, stringify({ ...entry, ...failure }) + '\n');
  };
}

function listenToMocha(runner) {
  const record = recorder();
  const titlesOf = (test) => (test.titlePath ? test.titlePath() : [test.fullTitle()]);
  let running;
  runner.on('test', (test) => (running = test));
  for (const [event, status] of [['pass', 'passed'], ['fail', 'failed'], ['pending', 'skipped']]) {
    runner.on(event, (test, error) => {
      running = undefined;
      record({ titles: titlesOf(test), status, file: test.file }, error);
    });
  }
  runner.on('end', () => {
    running = undefined;
    if (runner.failures && process.env.${EXPERIMENT_VARIABLE}) setTimeout(process.exit, 2000, 1).unref();
  });
  process.on('exit', () => running && record({ titles: titlesOf(running), file: running.file, endedEarly: true }));
}

function listenToNodeTest(stream) {
  const record = recorder();
  const suites = [];
  const running = new Map();
  const keyOf = ({ file, line, name }) => stringify([file, line, name]);
  const isFile = ({ name, file }) => resolve(name) === file;
  let last = { nesting: 0 };
  stream.on('test:dequeue', (test) => isFile(test) || running.set(keyOf(test), test));
  stream.on('test:start', ({ name, nesting }) => suites.splice(nesting, Infinity, name));
  for (const event of ['test:pass', 'test:fail']) {
    stream.on(event, (test) => {
      const { name, nesting, file, line, skip, todo, details = {} } = test;
      const { error } = details;
      const isSuite = details.type === 'suite' || last.nesting > nesting || isFile(test);
      const status = skip || todo ? 'skipped' : event === 'test:pass' ? 'passed' : 'failed';
      running.delete(keyOf(test));
      last = test;
      if (isSuite && (status !== 'failed' || (error && error.failureType === 'subtestsFailed'))) return;
      const entry = { titles: [...suites.slice(0, nesting), name], status, file, line, isFailedSuite: isSuite };
      record(entry, error && (error.cause || error));
    });
  }
  process.on('exit', () => running.forEach(({ name, file }) => record({ titles: [name], file, endedEarly: true })));
}

function waitForRunner() {
  const { emit } = EventEmitter.prototype;
  let isWaiting = true;
  EventEmitter.prototype.emit = function watch(event) {
    const isMocha = event === 'start' && this.suite && typeof this.runSuite === 'function';
    const isNodeTest = typeof event === 'string' && event.startsWith('test:') && this.constructor.name === 'TestsStream';
    if (isWaiting && (isMocha || isNodeTest)) {
      isWaiting = false;
      if (EventEmitter.prototype.emit === watch) EventEmitter.prototype.emit = emit;
      (isMocha ? listenToMocha : listenToNodeTest)(this);
    }
    return emit.apply(this, arguments);
  };
}

try {
  const script = folder ? realpathOrSelf(process.argv[1] || '').replace(/\\/g, '/') : '';
  if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)(\.js)?$/.test(script)) {
    const options = ['--json', '--outputFile=' + base + '.json', '--testLocationInResults'];
    askForJson(/^--(json|outputFile|listTests|showConfig|clearCache|version|help)/, options);
  } else if (/\/vitest\/vitest\.mjs$/.test(script)) {
    const own = process.argv.some((arg) => arg.startsWith('--reporter')) ? [] : vitestReporters();
    const options = [...own, '--reporter=json', '--outputFile.json=' + base + '.json'];
    if (!own.includes('--reporter=json')) askForJson(/^(list|bench|init|--outputFile(\.json)?(=.*)?|--version|--help)$/, options);
  } else if (folder) waitForRunner();
} catch (error) {
  // The check must work without the names of its tests.
}

function realpathOrSelf(path) {
  try {
    return realpathSync(path);
  } catch (error) {
    return path;
  }
}
`;

/** Stands first on PATH as `node`, and puts the hook back where a package script has replaced NODE_OPTIONS. */
export const NODE_SHIM = `#!/bin/sh
here=\${0%/*}
case "$NODE_OPTIONS" in
  *wheelhouse-hook.cjs*) ;;
  *) [ -z "$${RESULTS_VARIABLE}" ] || export NODE_OPTIONS="$NODE_OPTIONS --require \\"$here/../node_modules/wheelhouse-hook.cjs\\"" ;;
esac
IFS=:
set -f
for folder in $PATH; do
  [ "$folder" != "$here" ] && [ -x "$folder/node" ] && exec "$folder/node" "$@"
done
echo "node: not found" >&2
exit 127
`;
