import type { Command, Option } from 'commander';
import { InputError } from '../../../services/platform/input-error';

/** PowerShell also accepts the en and em dashes that a word processor inserts. */
const FLAG = /^(?<dashes>--|[-–—―])(?<name>[a-z][a-z\d-]*)(?:(?<joint>[:=])(?<value>.*))?$/is;
const INFO_FLAGS = ['--help', '-h', '--version'];

/**
 * Rewrites codex-control's PowerShell-style arguments into what commander expects: commands first, then each flag
 * as `--long-name=value`. Unknown words are left as they are, for commander to reject.
 */
export function normalizeArgs(program: Command, typed: readonly string[], defaultCommand: string): string[] {
  const words = [...typed];
  const commands: string[] = [];
  const rest: string[] = [];
  let command = program;

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const subcommand = rest.every(isFlag) ? findSubcommand(command, word) : undefined;
    if (word === '--') {
      rest.push(word, ...words.splice(0));
    } else if (subcommand) {
      command = subcommand;
      commands.push(subcommand.name());
    } else {
      rest.push(...normalizeFlag(command, word, words));
    }
  }
  const onlyFlags = rest.every((word) => isFlag(word) && !INFO_FLAGS.includes(word));
  return commands.length === 0 && onlyFlags ? [defaultCommand, ...rest] : [...commands, ...rest];
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}

function findSubcommand(command: Command, word: string): Command | undefined {
  return command.commands.find((each) => [each.name(), ...each.aliases()].includes(word.toLowerCase()));
}

/** Consumes the flag's value from `following`, even if that value begins with a dash. */
function normalizeFlag(command: Command, word: string, following: string[]): string[] {
  const { dashes, name, joint, value } = FLAG.exec(word)?.groups ?? {};
  if (word === '-?' || /^h(elp)?$/i.test(name ?? '')) return ['--help'];
  const option = name === undefined ? undefined : findOption(command, name, dashes !== '--');
  if (!option?.long) return [word];
  if (!option.required) return parseSwitch(option.long, value) ? [option.long] : [];
  const given = value === undefined || (joint === ':' && value === '') ? following.shift() : value;
  if (given === undefined) throw new InputError(`${word} needs a value.`);
  return [`${option.long}=${given}`];
}

function findOption(command: Command, name: string, allowPrefix: boolean): Option | undefined {
  const options = [...descendantOptions(command), ...ancestorOptions(command)];
  const exact = options.find((option) => flagKey(option.name()) === flagKey(name));
  if (exact || !allowPrefix) return exact;
  const matches = options.filter((option) => flagKey(option.name()).startsWith(flagKey(name)));
  const names = [...new Set(matches.map(({ long }) => long))];
  if (names.length > 1) throw new InputError(`-${name} could mean ${names.join(' or ')}.`);
  return matches[0];
}

/** Needed because a flag may come before its command. */
function descendantOptions(command: Command): Option[] {
  return [...command.options, ...command.commands.flatMap(descendantOptions)];
}

/** Needed because a global flag may come after its command. */
function ancestorOptions({ parent }: Command): Option[] {
  return parent ? [...parent.options, ...ancestorOptions(parent)] : [];
}

function flagKey(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}

/** The error omits the value, which may be an API key that was meant for standard input. */
function parseSwitch(flag: string, value = 'true'): boolean {
  if (/^\$?(true|false)$/i.test(value)) return /true/i.test(value);
  throw new InputError(`${flag} takes no value but true or false.`);
}
