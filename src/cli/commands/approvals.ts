import { Option, type Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import { addAbortSignal } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import type { Approvals } from '../../services/conversations';
import { InputError } from '../../services/platform/input-error';
import { promptText, ruleLines, takesValues } from '../../shared/prompt-text';
import type { Decision, PendingApproval, Prompt } from '../../shared/prompts';
import { jsonFlag } from '../flags/common-flags';
import { formValues, questionValues } from '../flags/prompt-answers';
import { answerCommands, promptLines } from '../output/approval-text';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

interface Flags {
  readonly session?: boolean;
  readonly always?: boolean;
  readonly show?: boolean;
  readonly stop?: boolean;
  readonly json?: boolean;
}

const ID_HELP = 'as "wheelhouse inbox" or the waiting work prints it';

/** For each decision, its name in JSON and the line that confirms it. */
const OUTCOMES: Readonly<Record<Decision | 'values', readonly [string, string]>> = {
  accept: ['approved', 'Approved.'],
  acceptForSession: ['approved_for_session', 'Approved for the rest of the session.'],
  acceptAlways: ['approved_always', 'Approved, and the rule is saved. "wheelhouse rules list" shows it.'],
  decline: ['declined', 'Declined. Codex goes on without it.'],
  cancel: ['declined_and_stopped', 'Declined, and the turn is stopped.'],
  values: ['answered', 'Answered.'],
};

export function addApprovalCommands(program: Command, runtime: CliRuntime): void {
  const onRequest = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', ID_HELP);

  onRequest('approve', 'allow what Codex waits to have approved')
    .addOption(new Option('--session', 'and do not ask again in this session').conflicts('always'))
    .option('--always', 'and save the rule that the request shows')
    .addOption(new Option('--show', 'print the request, and answer nothing').conflicts(['session', 'always']))
    .addOption(jsonFlag())
    .action((id: string, flags: Flags) => {
      if (flags.show) return show(runtime, id, flags);
      return decide(
        runtime,
        id,
        flags.always ? 'acceptAlways' : flags.session ? 'acceptForSession' : 'accept',
        flags,
      );
    });

  onRequest('decline', 'refuse a request or skip a question, and let Codex go on')
    .option('--stop', 'and stop the turn')
    .addOption(jsonFlag())
    .action((id: string, flags: Flags) => decide(runtime, id, flags.stop ? 'cancel' : 'decline', flags));

  onRequest('answer', 'answer Codex’s questions, or fill in a form')
    .argument(
      '[answers...]',
      'one for each question, or NAME=VALUE for a form (default: from standard input)',
    )
    .addOption(jsonFlag())
    .action((id: string, answers: string[], flags: Flags) => answer(runtime, id, answers, flags));
}

async function show(runtime: CliRuntime, id: string, { json }: Flags): Promise<void> {
  const approval = await runtime.open().approvals.get(id);
  if (json) return printJson(approvalJson(approval));
  const commands = answerCommands(approval.prompt).map((command) => `  ${command}`);
  print([...requestLines(approval), 'Answer with one of:', ...commands]);
}

async function decide(runtime: CliRuntime, id: string, decision: Decision, flags: Flags): Promise<void> {
  const approvals = openToAnswer(runtime);
  const approval = await approvals.get(id);
  if (!isOffered(approval.prompt, decision)) throw notOfferedError(approval.prompt);
  await approvals.answer(id, { kind: 'decision', decision });
  report(approval, decision, flags);
}

async function answer(runtime: CliRuntime, id: string, given: string[], flags: Flags): Promise<void> {
  const approvals = openToAnswer(runtime);
  const approval = await approvals.get(id);
  const { prompt } = approval;
  if ('decisions' in prompt || !takesValues(prompt)) throw notOfferedError(prompt);
  const typed = given.length > 0 ? given : await readAnswers(approval, runtime.stop);
  const values =
    prompt.kind === 'questions' ? questionValues(prompt.questions, typed) : formValues(prompt.fields, typed);
  await approvals.answer(id, { kind: 'values', values });
  // A terminal has just shown the questions.
  if (given.length === 0 && process.stdin.isTTY && !flags.json) return print('Answered.');
  report(approval, 'values', flags);
}

/** The sandbox is what keeps an agent from answering. This also stops one that runs outside it and means no harm. */
function openToAnswer(runtime: CliRuntime): Approvals {
  if (process.env.CODEX_THREAD_ID)
    throw new InputError(
      'Only a person can answer a request, and Codex runs this command. Ask the user to run it.',
    );
  return runtime.open().approvals;
}

function isOffered(prompt: Prompt, decision: Decision): boolean {
  if ('decisions' in prompt && prompt.decisions.includes(decision)) return true;
  if ('decisions' in prompt) return false;
  return decision === 'decline' || decision === 'cancel' || (decision === 'accept' && !takesValues(prompt));
}

function notOfferedError(prompt: Prompt): InputError {
  const commands = answerCommands(prompt).map((command) => `\n  ${command}`);
  return new InputError(`That request does not offer this answer. It takes one of:${commands.join('')}`);
}

/** Asks on a terminal. From a pipe it takes one answer a line. */
async function readAnswers(approval: PendingApproval, signal: AbortSignal): Promise<string[]> {
  if (!process.stdin.isTTY)
    return (await readText(addAbortSignal(signal, process.stdin))).split(/\r?\n/).filter(Boolean);
  const { id, prompt } = approval;
  const questions = prompt.kind === 'questions' ? prompt.questions : [];
  if (questions.some(({ secret }) => secret))
    throw new InputError(`A terminal would show the secret answer. Pipe it in: … | wheelhouse answer ${id}`);
  printErr(requestLines(approval));
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const ask = (label: string): Promise<string> => reader.question(`${oneLine(label)}: `, { signal });
  const typed: string[] = [];
  try {
    for (const { header } of questions) typed.push(await ask(header));
    for (const { name, type } of prompt.kind === 'elicitation' ? prompt.fields : []) {
      const line = await ask(type === 'choices' ? `${name} (with commas between)` : name);
      const values = type === 'choices' ? line.split(',') : [line];
      typed.push(...values.filter(Boolean).map((value) => `${name}=${value}`));
    }
    return typed;
  } finally {
    reader.close();
  }
}

function report(approval: PendingApproval, answered: keyof typeof OUTCOMES, { json }: Flags): void {
  const [outcome, line] = OUTCOMES[answered];
  if (json) return printJson({ ...approvalJson(approval), outcome });
  const { prompt } = approval;
  // A rule that was not saved would read as if it had been.
  const shown = prompt.kind === 'command' ? { ...prompt, rule: undefined } : prompt;
  const rule = answered === 'acceptAlways' && prompt.kind === 'command' ? prompt.rule : undefined;
  const saved = rule ? ruleLines(rule).map((each) => `  ${each}`) : [];
  print([...requestLines({ ...approval, prompt: shown }), line, ...saved]);
}

function requestLines({ title, folder, prompt }: PendingApproval): string[] {
  return [oneLine(`Codex asks in “${title}”, in ${folder}:`), ...promptLines(prompt)];
}

function approvalJson({ id, conversationId, title, folder, prompt }: PendingApproval): object {
  return {
    id,
    conversation_id: conversationId,
    title,
    folder,
    kind: prompt.kind,
    request: promptText(prompt),
  };
}
