import type { McpServer, McpServerAddress } from '../../../shared/plugins';
import { InputError } from '../../platform/input-error';
import { splitWords } from '../../platform/process/quoting';

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/** Parses a URL, or a program with its arguments. No shell is involved: quotes group words, and nothing expands. */
export function parseServerAddress(typed: string): McpServerAddress {
  const text = typed.trim();
  if (/^[a-z][\w+.-]+:\/\//i.test(text)) return { url: checkedUrl(text) };
  if (text.replace(WORD, '').trim() !== '') throw new InputError('A quote in the command is not closed.');
  const [command, ...args] = splitWords(text);
  if (!command) throw new InputError('Give a command or a web address.');
  if (/^\w+=/.test(command))
    throw new InputError('Start with the program. Variables go under the server’s “env” in config.toml.');
  return { command, args };
}

export function validateServerName(name: string, taken: readonly McpServer[]): string | undefined {
  if (!/^[\w-]{1,64}$/.test(name)) return 'A name is up to 64 letters, digits, “-” and “_”.';
  const isTaken = taken.some((server) => server.name === name);
  return isTaken ? `There is an MCP server named ${name} already.` : undefined;
}

function checkedUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol) || /\s/.test(text))
    throw new InputError('That is not an http or https address.');
  return url.href;
}
