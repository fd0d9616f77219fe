// All CLI output goes through here, so that untrusted text cannot send control sequences to the terminal.
import { stripVTControlCharacters, styleText } from 'node:util';

type Lines = string | readonly string[];

/** Control characters other than tab and line feed, and the bidirectional controls, which reorder text. */
const CONTROL_CHARS = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;
/** Matches the verdict at the start of one of our lines, to colour it. */
const VERDICT = /(?<=^ {2})(?:PASS|FAIL|SKIP|yes|NO)(?= {2})|^(?:Passed|Failed)(?=: )|^error(?=: )/gm;
const STREAMS = [process.stdout, process.stderr];

/** A reader that closes the pipe early, such as `head`, must not end a run. Other write errors call `onFailure`. */
export function ignoreBrokenPipe(onFailure: () => void): void {
  for (const stream of STREAMS) {
    stream.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EPIPE' || onFailure());
  }
}

/** A command's result, on standard output. */
export function print(lines: Lines): void {
  write(process.stdout, lines);
}

/** Progress, advice and errors, on standard error. */
export function printErr(lines: Lines): void {
  write(process.stderr, lines);
}

/** Escapes control characters instead of stripping them, so that a program gets the exact text. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2).replace(CONTROL_CHARS, unicodeEscape)}\n`);
}

export async function flushOutput(): Promise<void> {
  await Promise.all(STREAMS.map((stream) => new Promise((resolve) => stream.write('', resolve))));
}

/** Replaces the characters that could hide or move text with their `\u` escapes. */
export function escapeControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROL_CHARS, unicodeEscape);
}

/** For untrusted text inside one of our lines, where a line break could forge another line of ours. */
export function oneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, ' ').trim();
}

/** Prefixes each line of a program's or an agent's output with `|`, and strips its colours. */
export function quoteLines(text: string): string[] {
  const plain = stripVTControlCharacters(text).trimEnd();
  return plain === '' ? [] : plain.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => `    | ${line}`);
}

function write(stream: NodeJS.WriteStream, lines: Lines): void {
  if (lines.length === 0) return;
  const text = escapeControls([lines].flat().join('\n'));
  stream.write(`${stream.isTTY && stream.hasColors() ? text.replace(VERDICT, colourize) : text}\n`);
}

function colourize(verdict: string): string {
  const colour = verdict === 'SKIP' ? 'yellow' : /^(pass|yes)/i.test(verdict) ? 'green' : 'red';
  return styleText(colour, verdict, { validateStream: false });
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
