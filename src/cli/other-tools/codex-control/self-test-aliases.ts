import type { Command } from 'commander';

/** Each of codex-control's four self-tests runs `doctor`. */
export function addSelfTestAliases(program: Command): void {
  program.commands
    .find((command) => command.name() === 'doctor')
    ?.aliases(['self-test', 'plan-self-test', 'wrapper-self-test', 'orchestration-self-test']);
}
