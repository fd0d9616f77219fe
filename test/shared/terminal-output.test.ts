import assert from 'node:assert/strict';
import fc from 'fast-check';
import { plainTerminalText, TerminalOutput } from '../../src/shared/terminal-output';

describe('a terminal’s output', () => {
  it('reads as it was last shown', () => {
    for (const [raw, plain] of [
      ['\x1b]633;C\x07\x1b[1;31mFAIL\x1b[0m a.test\r\n', 'FAIL a.test'],
      ['\x1b]8;;file:///a b\x1b\\link\x1b]8;;\x1b\\', 'link'],
      ['10%\r55%\r100%\r\ndone\x1b[3', '100%\ndone'],
      ['⠙\x1b[1G\x1b[0Kadded 1 package', 'added 1 package'],
      ['a\x1b[2Cb\x1b[5;1Hc', 'a  b\nc'],
      ['tyq\bpo\x07\x1b(B', 'typo'],
    ] as const)
      assert.equal(plainTerminalText(raw), plain);
  });

  it('has no control character, however it is split', () => {
    const piece = fc.constantFrom(
      '\x1b',
      '[',
      ']',
      '3',
      'm',
      ';',
      '\x07',
      '\r',
      '\n',
      '\b',
      '\x9b',
      'a',
      '😀',
    );
    fc.assert(
      fc.property(fc.array(fc.string({ unit: piece })), (chunks) => {
        const output = new TerminalOutput();
        chunks.forEach((chunk) => output.append(chunk));
        assert.equal(output.text, plainTerminalText(chunks.join('')));
        assert.doesNotMatch(output.text, /[^\P{Cc}\t\n]/u);
      }),
      { seed: 1 },
    );
  });

  it('keeps the start and the end of a long one', () => {
    const output = new TerminalOutput();
    for (let line = 1; line <= 100_000; line++) output.append(`line ${line}\r\n`);
    assert.match(output.text, /^line 1\n.*\[… part left out …\]\nline \d+\n.*line 100000$/s);
    assert.ok(output.text.length < 90_000);
  });
});
