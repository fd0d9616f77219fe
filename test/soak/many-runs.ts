// One process with a schedule for each way in which work can end. Nobody takes a result.
import assert from 'node:assert/strict';
import { getHeapCodeStatistics } from 'node:v8';
import { KEPT_RESULTS } from '../../src/services/automation/jobs/job-cleanup';
import { MAX_DONE_WORKTREES } from '../../src/services/worktrees/removal/expiry-rules';
import type { JobConfig } from '../../src/shared/monitors';
import type { ScheduleRun } from '../../src/shared/schedules';
import { simulateSleep, waitForSchedule } from '../services/automation/schedules/fixture';
import { createChatFixture } from '../support/chat-fixture';
import { collectGarbage } from '../support/collect-garbage';
import { FIX_TASK, plans, writeGatedProject, writes } from '../support/gated-project';
import { git } from '../support/git';
import { httpError, text, type Reply } from '../support/replies';
import type { Responder } from '../support/scripted-model';
import { tempDir } from '../support/temp';

const DAY_MINUTES = 1440;
const PROTECTED_FILE = 'LOCKED.md';

interface KindOfRun {
  readonly work?: Partial<JobConfig>;
  /** The file that the agent writes. */
  readonly file?: string;
  readonly status: ScheduleRun['status'];
  /** The most that may wait for a person, and the most worktrees that may stay. */
  readonly waiting: number;
  readonly worktrees: number;
}

const kept = (count: number) => ({ waiting: count, worktrees: count });

export const KINDS = {
  unchanged: { status: 'done', ...kept(0) },
  passed: { file: 'NOTES.md', status: 'done', ...kept(KEPT_RESULTS) },
  branched: {
    work: { branch: 'nightly' },
    file: 'NOTES.md',
    status: 'done',
    waiting: 0,
    worktrees: MAX_DONE_WORKTREES,
  },
  failed: { status: 'failed', ...kept(1) },
  failedInCheckout: { work: { worktree: false }, status: 'failed', waiting: 1, worktrees: 0 },
  held: { file: PROTECTED_FILE, status: 'needsPerson', ...kept(1) },
  plainUnchanged: { work: { profile: undefined }, status: 'done', ...kept(0) },
  plainChanged: { work: { profile: undefined }, file: 'NOTES.md', status: 'done', ...kept(KEPT_RESULTS) },
} satisfies Record<string, KindOfRun>;
export type Kind = keyof typeof KINDS;

/** V8 goes on compiling for hundreds of runs, and that code does not grow without limit. */
function heapWithoutCode(): number {
  const { code_and_metadata_size: code, bytecode_and_metadata_size: bytecode } = getHeapCodeStatistics();
  return process.memoryUsage().heapUsed - code - bytecode;
}

export async function createManyRuns(kinds: readonly Kind[]) {
  let current: KindOfRun;
  let runs = 0;
  const respond: Responder = ({ body }): Reply | undefined => {
    fixture.model.reset();
    if (current.status === 'failed') return httpError(400, { message: 'Refused.' });
    if (body.text?.format) return plans(FIX_TASK)[0];
    const hasWritten = body.input.at(-1).type === 'custom_tool_call_output';
    return current.file && !hasWritten ? writes({ [current.file]: `Run ${runs}\n` })[0] : text('Done.');
  };
  const fixture = await createChatFixture(respond);
  const service = fixture.openWindow('Service');
  const { schedules, jobs, checkouts } = service;
  const project = writeGatedProject(tempDir(), {
    git: true,
    files: { [PROTECTED_FILE]: 'Keep this.\n' },
    protected: [PROTECTED_FILE],
    checks: [{ id: 'ok', command: ['git', '--version'], sandbox: false }],
  });
  git(project.folder, 'config', 'user.name', 'Ada');
  git(project.folder, 'config', 'user.email', 'ada@example.com');
  const ids = new Map<Kind, string>();
  for (const kind of kinds) {
    const { work: own }: KindOfRun = KINDS[kind];
    const work = {
      access: 'workspace',
      profile: project.profilePath,
      worktree: true,
      review: false,
      ...own,
    } as const;
    const when = { kind: 'interval', minutes: DAY_MINUTES } as const;
    const config = { name: kind, folder: project.folder, prompt: 'Tidy up', when };
    ids.set(kind, (await schedules.save({ ...config, target: { kind: 'work', work } })).id);
  }
  schedules.start();

  const waiting = async () => [
    ...(await service.runs.listWaiting()).map(({ startedBy }) => startedBy),
    ...jobs.listChangedWorktrees().map(({ owner }) => owner),
  ];

  return {
    ...{ fixture, service, project, ids },
    /** Lets the schedule's next slot come, and waits for the end of its run. */
    async run(kind: Kind): Promise<ScheduleRun> {
      const id = ids.get(kind)!;
      const before = schedules.history(id)[0]?.id;
      current = KINDS[kind];
      runs++;
      simulateSleep(service, fixture.dataDir, id, DAY_MINUTES + 1);
      const { lastRun } = await waitForSchedule(
        service,
        id,
        ({ lastRun: run }) => run?.id !== before && run?.endedAt,
      );
      assert.equal(lastRun!.status, current.status, `${kind}: ${lastRun!.message}`);
      return lastRun!;
    },
    async measure() {
      await checkouts.worktrees.sweep();
      await collectGarbage();
      return {
        runs,
        heapBytes: heapWithoutCode(),
        conversations: service.conversations.all().length,
        worktrees: checkouts.worktrees.list().length,
        waiting: (await waiting()).length,
        inbox: (await service.inbox.list()).length,
      };
    },
    async assertBounded(): Promise<void> {
      await checkouts.worktrees.sweep();
      const owners = await waiting();
      for (const [kind, id] of ids) {
        const worktrees = checkouts.worktrees.list().filter(({ title }) => title === kind).length;
        const count = schedules.history(id).length;
        assert.deepEqual(
          { kind, worktrees, waiting: owners.filter((owner) => owner === id).length },
          {
            kind,
            worktrees: Math.min(count, KINDS[kind].worktrees),
            waiting: Math.min(count, KINDS[kind].waiting),
          },
        );
      }
      assert.ok((await service.inbox.list()).length <= owners.length, 'The inbox lists something twice.');
      assert.equal(git(project.folder, 'status', '--porcelain'), '');
      assert.deepEqual(fixture.errors, []);
    },
    close: () => fixture.close(),
  };
}
