import * as z from 'zod';
import { linesWithin, positionText } from '../../shared/editor-state';
import { EDITOR_TOOLS } from '../../shared/editor-window';
import { MAX_RESULT_CHARS, type EditorTool } from './editor-tool';
import { findLanguageTarget } from './language-target';

const input = z
  .strictObject({
    action: z.enum(['definition', 'references', 'search']),
    symbol: z
      .string()
      .trim()
      .min(1)
      .max(200)
      .describe('The name as it is written. For `search`, a part of it will do.'),
    path: z
      .string()
      .min(1)
      .max(1000)
      .optional()
      .describe(
        'A file in which the name occurs. Optional for `search`, where any source file starts its language’s server.',
      ),
    line: z
      .int()
      .min(1)
      .optional()
      .describe('The line of the name in that file, from 1. By default its first occurrence.'),
  })
  .refine(({ action, path }) => action === 'search' || path !== undefined, {
    message: 'Needed for `definition` and `references`',
    path: ['path'],
  });

const NOTHING =
  'No running language server returned a match. That does not prove that there is none: a server may be missing or ' +
  'still starting, and some search only projects that have an open file, which `path` gives them.';

export const symbolsTool: EditorTool<z.infer<typeof input>> = {
  name: EDITOR_TOOLS.symbols,
  description:
    'Asks the language servers in the user’s editor for a symbol’s definition or references, or searches the ' +
    'workspace’s symbols by name. Unlike a text search it follows imports and tells equal names apart. Read-only.',
  input,
  async run({ action, symbol, path, line }, caller) {
    const { editor, paths, refusals, changed } = await findLanguageTarget(caller, path ? [path] : []);
    if (refusals.length > 0) throw new Error(refusals.join('\n'));
    const { origin, matches, isCut, differing } = await editor.findSymbols({
      action,
      symbol,
      path: paths[0],
      line,
      changed,
    });
    const denied = await caller.conversation.deniedAmong([
      ...matches.map((match) => match.path),
      ...differing,
    ]);
    const shown = matches.filter((match) => !denied.has(match.path));

    const heading = origin
      ? [
          `${action === 'definition' ? 'Definition of' : 'References to'} ${symbol} at ${positionText(origin)}:`,
        ]
      : [];
    const stale = differing.filter((each) => !denied.has(each)).slice(0, 5);
    const notes = [
      ...(isCut ? ['There are more matches than the editor passes on.'] : []),
      ...stale.map((each) => `The editor’s text of ${each} differs from the file on disk.`),
    ];
    const lines = shown.map((match) => `${positionText(match)}: ${match.text}`);
    const list = shown.length === 0 ? NOTHING : linesWithin(lines, MAX_RESULT_CHARS, 'more result');
    return [...heading, list, ...notes].join('\n');
  },
};
