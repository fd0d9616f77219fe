import { EDITOR_TOOLS } from '../../../shared/editor-window';
import type { ToolItem } from '../../../shared/transcript';
import { firstLine } from '../../text/format';
import { splitPath } from '../../text/paths';

interface ToolLabel {
  readonly icon: string;
  readonly verb: string;
  readonly subject?: string;
  readonly code?: boolean;
}

/** Plain words for a call of one of the editor's tools. Nothing for any other tool. */
export function editorToolLabel({ server, tool, status, input }: ToolItem): ToolLabel | undefined {
  if (server !== undefined) return undefined;
  const verb = (running: string, done: string, base: string, object: string): string =>
    `${status === 'running' ? running : status === 'done' ? done : `Could not ${base}`} ${object}`;
  if (tool === EDITOR_TOOLS.terminal)
    return { icon: 'terminal', verb: verb('Reading', 'Read', 'read', 'shared terminals') };
  if (tool === EDITOR_TOOLS.diagnostics) {
    const paths = [parseInput(input).paths].flat().filter((path) => typeof path === 'string');
    const subject = paths.map((path) => splitPath(path).name).join(', ');
    const object = subject ? 'for problems in' : 'for problems';
    return { icon: 'checklist', verb: verb('Checking', 'Checked', 'check', object), subject };
  }
  if (tool !== EDITOR_TOOLS.symbols) return undefined;
  const { action, symbol } = parseInput(input);
  const object =
    action === 'definition' ? 'the definition of' : action === 'references' ? 'references to' : 'the symbol';
  const subject = typeof symbol === 'string' ? firstLine(symbol) : undefined;
  return {
    icon: 'references',
    verb: verb('Looking up', 'Looked up', 'look up', object),
    subject,
    code: true,
  };
}

/** The input is whatever the model wrote, and is cut if it is long. */
function parseInput(input: string): Readonly<Record<string, unknown>> {
  try {
    return { ...(JSON.parse(input) as object) };
  } catch {
    return {};
  }
}
