import type { Command } from 'commander';

/** Gets or creates `wheelhouse codex`, to which several files add subcommands. */
export function codexCommandGroup(program: Command): Command {
  const existing = program.commands.find((command) => command.name() === 'codex');
  return existing ?? program.command('codex').description('work with the Codex program that Wheelhouse runs');
}
