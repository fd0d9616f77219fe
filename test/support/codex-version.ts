// What differs in the older versions of Codex that `--codex` can run the tests against.
import { gt } from 'semver';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { call } from './replies';
import type { ModelRequest } from './scripted-model';

/** The newest version that is known to lack each. docs/codex.md says what that means for a user. */
const LACKING_IN = {
  /** A steer cuts the model's stream short, and does not wait for its end. */
  instantSteer: '0.161.0',
  goalNamespace: '0.154.0',
  /** The prompts that it lists are those that it sends, with their section on personality. */
  listedPersonality: '0.154.0',
  /** It reports the settings that it ignores. */
  ignoredSettings: '0.154.0',
  /** Its catalog has gpt-6-luna and gpt-6.3-astra. */
  newerModels: '0.154.0',
  /** It asks ChatGPT about an account before it uses it. */
  accountCheck: '0.154.0',
};

type Feature = keyof typeof LACKING_IN;

export const codexHas = (feature: Feature) => gt(pinnedCodex().version, LACKING_IN[feature]);

/** Leaves the test out where Codex lacks the feature. */
export function needs(test: Mocha.Context, feature: Feature): void {
  if (!codexHas(feature)) test.skip();
}

export const completeGoal = () =>
  call('update_goal', { status: 'complete' }, codexHas('goalNamespace') ? { namespace: 'goals' } : {});

/** Codex hands untrusted text to the model as a tool's output. Older versions get it in pieces, and put each in tags. */
export function untrustedIn({ body }: ModelRequest): string[] {
  const textOf = (parts): string =>
    typeof parts === 'string' ? parts : parts.map(({ text }) => text).join('');
  const outputs = body.input
    .filter(({ type }) => type === 'function_call_output')
    .map(({ output }) => textOf(output));
  const said = body.input.filter(({ role }) => role === 'user').map(({ content }) => textOf(content));
  const pieces = said.join('').matchAll(/<external_(data_\w+)_\d+>(.*?)<\/external_\1_\d+>/gs);
  const entries = Map.groupBy<string, string[]>(pieces, ([, key]) => key!).values();
  return [...outputs, ...entries.map((parts) => parts.map(([, , text]) => text).join(''))];
}
