import { InputError } from '../../../../platform/input-error';
import { splitWords } from '../../../../platform/process/quoting';
import type { GitHubDelivery } from './github-delivery';

const EVENT = /^[a-z_\d]+(\.[a-z_]+)?$/;
const ANYONE = 'from=anyone';
const FIELDS: Readonly<Record<string, (delivery: GitHubDelivery) => readonly (string | undefined)[]>> = {
  branch: ({ branch }) => [branch],
  conclusion: ({ conclusion }) => [conclusion],
  label: ({ labels }) => labels,
  repository: ({ repository }) => [repository],
  sender: ({ sender }) => [sender],
  workflow: ({ workflow }) => [workflow],
};

/** Says why a delivery does not count, or nothing if it does. */
export type GitHubFilter = (delivery: GitHubDelivery) => string | undefined;

/** For a rule such as `issues.labeled label=codex`. One of its events must fit, and one value of each of its fields. */
export function gitHubFilter(rule = ''): GitHubFilter {
  const words = splitWords(rule.toLowerCase());
  const events: string[] = [];
  const wanted = new Map<string, string[]>();
  for (const word of words.filter((each) => each !== ANYONE)) {
    const [, field = '', value = ''] = /^(\w+)=(.+)$/.exec(word) ?? [];
    if (Object.hasOwn(FIELDS, field)) wanted.set(field, [...(wanted.get(field) ?? []), value]);
    else if (EVENT.test(word)) events.push(word);
    else throw unknownWord(word);
  }
  return (delivery) => {
    const { name, action, outsider } = delivery;
    const event = action ? `${name}.${action}` : name;
    if (events.length > 0 && !events.includes(name) && !events.includes(event))
      return `The monitor does not ask for ${event}.`;
    for (const [field, values] of wanted) {
      const found = FIELDS[field]?.(delivery) ?? [];
      if (!found.some((each) => each !== undefined && values.includes(each.toLowerCase())))
        return `Its ${field} is not one that the monitor asks for.`;
    }
    return outsider && !words.includes(ANYONE) ? `It comes from ${outsider}.` : undefined;
  };
}

function unknownWord(word: string): InputError {
  const fields = Object.keys(FIELDS).map((field) => `${field}=…`);
  const advice = `Name events, such as issues.labeled, and any of ${fields.join(', ')} and ${ANYONE}, with spaces between them.`;
  return new InputError(`“${word}” does not choose GitHub events. ${advice}`);
}
