import { Command } from 'commander';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { oneLine, quoteLines, escapeControls } from '../../src/cli/output/terminal';
import { normalizeArgs } from '../../src/cli/other-tools/codex-control/normalize-args';

const program = new Command().version('1', '--version').option('--endpoint <url>');
program.command('status').option('--detailed');
program.command('run').option('--task-name <name>').option('--tasks <file>').option('--force');
program.command('service').command('install').option('--force');
const read = (...words: string[]) => normalizeArgs(program, words, 'status');

describe('normalizeArgs', () => {
  it('reads a flag the same in every spelling, whatever its value is', () => {
    const names = fc.mixedCase(
      fc.constantFrom('--task-name', '-taskname', '-task-name', '–taskname', '-taskn'),
    );
    const values = fc.oneof(
      fc.string({ minLength: 1 }),
      fc.constantFrom('-Force', '--', 'run', '-h', 'a\nb'),
    );
    const property = fc.property(names, values, (name, value) => {
      for (const words of [[name, value], [`${name}:${value}`], [`${name}=${value}`], [`${name}:`, value]])
        assert.deepEqual(read('run', ...words), ['run', `--task-name=${value}`]);
    });
    fc.assert(property, { seed: 1 });
  });

  it('takes true and false for a switch', () => {
    assert.deepEqual(read('run', '-Force:$true'), ['run', '--force']);
    assert.deepEqual(read('run', '-force:False'), ['run']);
    assert.throws(() => read('run', '-Force:maybe'), /--force takes no value but true or false/);
  });

  it('finds commands in any letter case, nested, and after a flag', () => {
    assert.deepEqual(read('-TaskName', 'status', 'RUN'), ['run', '--task-name=status']);
    assert.deepEqual(read('Service', 'Install', '-Force'), ['service', 'install', '--force']);
  });

  it('takes a global flag before, between and after commands', () => {
    for (const flag of ['--endpoint', '-Endpoint'])
      for (const at of [0, 1, 2]) {
        const words = ['service', 'install'].toSpliced(at, 0, flag, 'run');
        assert.deepEqual(read(...words), ['service', 'install', '--endpoint=run']);
      }
  });

  it('falls back on the default command only where none is named', () => {
    assert.deepEqual(read(), ['status']);
    assert.deepEqual(read('-Detailed'), ['status', '--detailed']);
    assert.deepEqual(read('stats'), ['stats']);
    assert.deepEqual(read('help', 'run'), ['help', 'run']);
    assert.deepEqual(read('-?'), ['--help']);
    assert.deepEqual(read('-Version'), ['--version']);
  });

  it('refuses a missing value, and a short form that fits two flags', () => {
    assert.throws(() => read('run', '-TaskName'), /-TaskName needs a value/);
    assert.throws(() => read('run', '-Task', 'x'), /--task-name or --tasks/);
  });
});

describe('text on the terminal', () => {
  const pieces = ['\x1b', '[2J', ']0;', '\x07', '\x9b', '\r', '\n', '\b', '\u202e', '\u2028', 'ok', '项'];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));

  it('contains no control characters, and no line that could pass for ours', () => {
    const property = fc.property(texts, (text) => {
      assert.doesNotMatch(escapeControls(text).replaceAll('\n', ''), /\p{Cc}|\u202e/u);
      assert.doesNotMatch(oneLine(text), /[\n\r\u2028]/);
      for (const line of quoteLines(text)) assert.match(line, /^ {4}\| .*$/);
    });
    fc.assert(property, { seed: 1 });
  });
});
