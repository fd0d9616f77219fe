import type { Command, Option } from 'commander';
import { InputError } from '../../services/platform/input-error';

/** PowerShell also takes the dashes that a word processor makes. */
const FLAG = /^(?<dashes>--|[-–—―])(?<name>[a-z][a-z\d-]*)(?:(?<joint>[:=])(?<value>.*))?$/is;
const ABOUT_THE_PROGRAM = ['--help', '-h', '--version'];

/**
 * Rewrites a command line as PowerShell allows it into the one that commander expects: commands first, then
 * each flag as `--long-name=value`. What it does not know stays as it is, for commander to refuse.
 */
export function respell(program: Command, typed: readonly string[], defaultCommand: string): string[] {
  const words = [...typed];
  const commands: string[] = [];
  const rest: string[] = [];
  let command = program;

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const subcommand = rest.every(isFlag) ? subcommandNamed(command, word) : undefined;
    if (word === '--') {
      rest.push(word, ...words.splice(0));
    } else if (subcommand) {
      command = subcommand;
      commands.push(subcommand.name());
    } else {
      rest.push(...respellFlag(command, word, words));
    }
  }
  const onlyFlags = rest.every((word) => isFlag(word) && !ABOUT_THE_PROGRAM.includes(word));
  return commands.length === 0 && onlyFlags ? [defaultCommand, ...rest] : [...commands, ...rest];
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}

function subcommandNamed(command: Command, word: string): Command | undefined {
  return command.commands.find((each) => [each.name(), ...each.aliases()].includes(word.toLowerCase()));
}

/** Takes the flag's value out of `following`, whatever that value begins with. */
function respellFlag(command: Command, word: string, following: string[]): string[] {
  const { dashes, name, joint, value } = FLAG.exec(word)?.groups ?? {};
  if (word === '-?' || /^h(elp)?$/i.test(name ?? '')) return ['--help'];
  const option = name === undefined ? undefined : optionNamed(command, name, dashes !== '--');
  if (!option?.long) return [word];
  if (!option.required) return isSwitchedOn(option.long, value) ? [option.long] : [];
  const given = value === undefined || (joint === ':' && value === '') ? following.shift() : value;
  if (given === undefined) throw new InputError(`${word} needs a value.`);
  return [`${option.long}=${given}`];
}

function optionNamed(command: Command, name: string, mayBeShortened: boolean): Option | undefined {
  const options = [...optionsWithin(command), ...optionsAbove(command)];
  const exact = options.find((option) => letters(option.name()) === letters(name));
  if (exact || !mayBeShortened) return exact;
  const fitting = options.filter((option) => letters(option.name()).startsWith(letters(name)));
  const names = [...new Set(fitting.map(({ long }) => long))];
  if (names.length > 1) throw new InputError(`-${name} could mean ${names.join(' or ')}.`);
  return fitting[0];
}

/** A flag may stand before its command. */
function optionsWithin(command: Command): Option[] {
  return [...command.options, ...command.commands.flatMap(optionsWithin)];
}

/** A global flag may stand after its command. */
function optionsAbove({ parent }: Command): Option[] {
  return parent ? [...parent.options, ...optionsAbove(parent)] : [];
}

function letters(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}

/** The error leaves out the value, which may be a key that was meant for standard input. */
function isSwitchedOn(flag: string, value = 'true'): boolean {
  if (/^\$?(true|false)$/i.test(value)) return /true/i.test(value);
  throw new InputError(`${flag} takes no value but true or false.`);
}
