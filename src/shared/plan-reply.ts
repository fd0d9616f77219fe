// A run's planning turn answers in JSON. People read it as a list.
import type { Item, ReplyItem, Turn } from './transcript';

export const PLAN_LABEL = 'Plan the work';

/** Keeps a converted reply's identity from one patch to the next. */
const converted = new WeakMap<ReplyItem, ReplyItem>();

/** The turn's items as they are shown. A turn with no message is a retry, which may be that of a planning turn. */
export function shownItems({ items }: Pick<Turn, 'items'>): readonly Item[] {
  const message = items.find((item) => item.kind === 'user');
  if (message && message.origin?.label !== PLAN_LABEL) return items;
  return items.map((item) => {
    if (item.kind !== 'reply' || !item.text.trimStart().startsWith('{')) return item;
    const isHidden = message && item.status === 'running';
    const shown = converted.get(item) ?? {
      ...item,
      text: isHidden ? '' : (planMarkdown(item.text) ?? item.text),
    };
    converted.set(item, shown);
    return shown;
  });
}

function planMarkdown(reply: string): string | undefined {
  try {
    const { tasks } = JSON.parse(reply) as {
      tasks: readonly { title: string; description?: string | null }[];
    };
    const lines = tasks.map(({ title, description }, index) =>
      [`${index + 1}. **${plainLine(title)}**`, plainLine(description ?? '')].filter(Boolean).join(': '),
    );
    return lines.length > 0 ? ['The plan:', '', ...lines].join('\n') : undefined;
  } catch {
    // It is no plan, and the run says what is wrong with it.
    return undefined;
  }
}

/** The model wrote plain text, in which a `*` may be part of a glob. */
function plainLine(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/`[^`]+`|[\\`*_[\]<>&~$]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}
