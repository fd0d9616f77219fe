// All that the command line prints goes through here, so that no text can steer the terminal.
import { stripVTControlCharacters, styleText } from 'node:util';

type Lines = string | readonly string[];

/** Control characters but tab and line feed, and those that reorder what is shown. */
const STEERING = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;
/** The verdict with which one of our lines begins. */
const MARK = /(?<=^ {2})(?:PASS|FAIL|SKIP|yes|NO)(?= {2})|^(?:Passed|Failed)(?=: )|^error(?=: )/gm;
const STREAMS = [process.stdout, process.stderr];

/** A reader that has seen enough, such as `head`, must not end a run. Other failures to write count. */
export function outliveReaders(onFailure: () => void): void {
  for (const stream of STREAMS) {
    stream.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EPIPE' || onFailure());
  }
}

/** A command's result, on standard output. */
export function print(lines: Lines): void {
  write(process.stdout, lines);
}

/** Progress, advice and errors, on standard error. */
export function say(lines: Lines): void {
  write(process.stderr, lines);
}

/** Escapes instead of removing, so that a program reads the text exactly. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2).replace(STEERING, escaped)}\n`);
}

export async function flushed(): Promise<void> {
  await Promise.all(STREAMS.map((stream) => new Promise((resolve) => stream.write('', resolve))));
}

/** What could hide or move text is shown as its escape. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(STEERING, escaped);
}

/** For text within a line of ours, where a line break could pass for our next line. */
export function oneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, ' ').trim();
}

/** Sets off a program's output or an agent's words, without their colours. */
export function quoted(text: string): string[] {
  const plain = stripVTControlCharacters(text).trimEnd();
  return plain === '' ? [] : plain.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => `    | ${line}`);
}

function write(stream: NodeJS.WriteStream, lines: Lines): void {
  if (lines.length === 0) return;
  const text = visible([lines].flat().join('\n'));
  stream.write(`${stream.isTTY && stream.hasColors() ? text.replace(MARK, coloured) : text}\n`);
}

function coloured(mark: string): string {
  const colour = mark === 'SKIP' ? 'yellow' : /^(pass|yes)/i.test(mark) ? 'green' : 'red';
  return styleText(colour, mark, { validateStream: false });
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
