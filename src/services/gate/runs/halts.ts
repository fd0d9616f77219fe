import { messageOf } from '../../../shared/errors';
import { count, firstLine } from '../../../shared/format';
import type { Halt } from '../../../shared/gate';
import { listing } from '../conditions';
import { openFailures, type RunRecord } from './record';

/** Throwing this stops the run. The message says what happened and gives the next step. */
export class Halted extends Error {
  override readonly name = 'Halted';

  constructor(
    readonly kind: Halt['kind'],
    message: string,
    readonly outage?: boolean,
  ) {
    super(message);
  }
}

/** The message is in the past tense, since it is stored and read later. */
export const PASSED = 'The gate passed: every required check was green when the run finished.';
const PASSED_IN_0_1 = 'The gate passed: every required check is green on the present files.';
export const STOPPED = 'The run was stopped. Resume it to go on.';

/** Replaces version 0.1's wording in a stored copy of a stop message. */
export function rewordStored(message: string): string {
  return message === PASSED_IN_0_1 ? PASSED : message;
}

export function haltOf(kind: Halt['kind'], message: string): Halt {
  return { kind, message, at: Date.now() };
}

export function haltFrom(error: unknown): Halt {
  if (error instanceof Halted)
    return { ...haltOf(error.kind, error.message), ...(error.outage && { outage: true }) };
  return haltOf('failed', `${sentence(messageOf(error))} Fix that, then resume the run.`);
}

export function sentence(text: string): string {
  return text.trim().replace(/(?<![.!?…])$/u, '.');
}

export function blockedMessage({ blockers }: RunRecord): string {
  const open = blockers.filter(({ status }) => status === 'open');
  const reports = open.map(({ raisedBy, kind, reason, nextAction }) => {
    const report = kind === 'wrongTest' ? 'The agent says a test is wrong' : 'The agent is blocked';
    const next = nextAction ? ` Next: ${sentence(firstLine(nextAction))}` : '';
    return `${raisedBy === 'agent' ? report : 'The run is blocked'}: ${sentence(firstLine(reason))}${next}`;
  });
  return `${reports.join(' ')} Unblock the run once that is dealt with, then resume it.`;
}

export function heldMessage({ breaches }: RunRecord): string {
  const subjects = breaches.map(({ subject }) => firstLine(subject));
  const changes = listing(
    `The run is held for ${count(breaches.length, 'change')} to what judges the work`,
    subjects,
  );
  return `${changes}. Accept or reject ${breaches.length === 1 ? 'it' : 'them'}, then resume the run.`;
}

export function shortfall(record: RunRecord): string {
  const failures = openFailures(record).map(({ summary }) => summary);
  const unmet = record.gate.filter(({ holds }) => !holds).map(({ title, detail }) => detail ?? title);
  return sentence(listing('Still open', failures) ?? listing('Not met', unmet) ?? 'The gate has not passed');
}

/** The stop reason of a run that no process is driving, after a person's edit or an evaluation of the gate. */
export function restingHalt(record: RunRecord): Halt | undefined {
  const { status, breaches, halt } = record;
  const keepOr = (kind: Halt['kind'], message: string): Halt =>
    halt?.message === message ? halt : haltOf(kind, message);
  if (status === 'BLOCKED_EXTERNAL') return keepOr('blocked', blockedMessage(record));
  if (breaches.length > 0) return keepOr('held', heldMessage(record));
  const isOver = halt?.kind === 'blocked' || halt?.kind === 'held';
  return isOver ? haltOf('stopped', 'Nothing holds the run any more. Resume it to go on.') : halt;
}

export function atRest(record: RunRecord): RunRecord {
  return { ...record, halt: restingHalt(record) };
}
