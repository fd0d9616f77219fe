import type { RunRequest, Runs } from '../../services/gate';
import type { Run } from '../../shared/gate';
import { revealFileError } from '../ui/open';
import { required, Wizard } from '../ui/wizard';
import type { PlanFiles } from './plan-files';
import { shortRunName } from './run-list';

type ResumeOptions = Pick<RunRequest, 'prompt' | 'allowExistingFailures'>;

/** Readies a run for `drive`. Each method may resolve with another run, which has taken this one's place. */
export class RunResumer {
  /** By run. A typed prompt is remembered until a run has taken it. */
  private readonly drafts = new Map<string, string>();

  constructor(private readonly plans: PlanFiles) {}

  async reopen(runs: Runs, run: Run, options: ResumeOptions = {}): Promise<Run> {
    await requireNewest(runs, run);
    await this.plans.apply(runs, run);
    return runs.reopen({ folder: run.folder, name: run.name, ...options }).catch(revealFileError);
  }

  /** Resolves with undefined if the user cancels. */
  async reopenWithPrompt(runs: Runs, run: Run): Promise<Run | undefined> {
    await requireNewest(runs, run);
    const typed = await new Wizard('Resume with Prompt').text({
      prompt: 'What should Codex do now? This is added to the run’s earlier instructions.',
      placeHolder: 'Prompt',
      value: this.drafts.get(run.id),
      // An input box tells what was typed before Escape only through its validation.
      validate: (text) => {
        this.drafts.set(run.id, text);
        return required('Type a prompt, or press Escape.')(text);
      },
    });
    if (!typed) return undefined;
    // The run may have changed while the question was open.
    const now = (await runs.get(run.id)) ?? run;
    const prompt = [now.prompt, typed].filter((text) => text.trim() !== '').join('\n\n');
    const reopened = await this.reopen(runs, now, { prompt });
    this.drafts.delete(run.id);
    return reopened;
  }
}

/** `reopen` goes by name, and would resume another run than the one that the user chose. */
async function requireNewest(runs: Runs, run: Run): Promise<void> {
  if ((await runs.latest(run.folder, run.name))?.id === run.id) return;
  throw new Error(`There is a newer run named “${shortRunName(run)}”. Resume that one, from the Runs view.`);
}
