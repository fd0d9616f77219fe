import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import type { Contents } from '../../services/review/content';
import { messageOf } from '../../shared/errors';
import type { Breach } from '../../shared/gate';
import { oneLine, visible } from './terminal';

const DIFF_TIMEOUT_MS = 5000;

/** Lists each violation, with its diff if it concerns a file. Nothing is truncated, since a person decides on it. */
export async function breachLines(breaches: readonly Breach[], contents: Contents): Promise<string[]> {
  const blocks: string[][] = [];
  for (const breach of breaches) {
    const diff = await diffOf(breach, contents).catch((error: unknown) => `No diff: ${messageOf(error)}`);
    // Escape sequences are shown rather than stripped, because text could hide inside one.
    const lines = diff === '' ? [] : visible(diff).trimEnd().split('\n');
    blocks.push([
      `  ${shortId(breach)}  ${oneLine(breach.summary)}`,
      ...lines.map((line) => `    | ${line}`),
    ]);
  }
  return blocks.flat();
}

export function shortId({ id }: Breach): string {
  return id.slice(0, 8);
}

async function diffOf({ before, after }: Breach, contents: Contents): Promise<string> {
  if (before === undefined && after === undefined) return '';
  const [was, is] = await Promise.all([textOf(before, contents), textOf(after, contents)]);
  if (was.includes('\0') || is.includes('\0')) return 'The file is not text.';
  const options = { timeout: DIFF_TIMEOUT_MS, headerOptions: OMIT_HEADERS };
  return createTwoFilesPatch('', '', was, is, '', '', options) ?? 'The change is too large to show.';
}

async function textOf(blob: string | undefined, contents: Contents): Promise<string> {
  const content = await contents.load(blob === undefined ? undefined : { kind: 'file', blob, mode: 0 });
  return content?.kind === 'file' ? content.bytes.toString() : '';
}
