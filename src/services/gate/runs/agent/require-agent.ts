import { setupFailure } from '../../../../shared/failure-text';
import type { CodexSetup } from '../../../codex/setup';
import { asSentence, RunStoppedError } from '../state/stop-reasons';

export async function requireAgent(codexSetup: CodexSetup): Promise<void> {
  const setup = await codexSetup.settled();
  if (setup.ready) return;
  const { summary, detail, nextStep } = setupFailure(setup);
  const message = `${asSentence(summary)} ${detail}`.trim();
  throw new RunStoppedError(nextStep === 'signIn' ? 'needsPerson' : 'failed', message);
}
