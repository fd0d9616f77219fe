import type { TurnSettings } from './conversation';
import type { Setup } from './setup';
import type { DividerItem, ModelAndEffort } from './transcript';

/** A configured tier that is not listed here stays in effect until the user toggles fast mode. */
const IS_FAST: Readonly<Record<string, boolean>> = { default: false, fast: true, priority: true };

/**
 * Fills unset settings with the defaults that the pickers show. A thread keeps the effort of its last turn,
 * so omitting the effort from a request would not restore the default.
 */
export function resolveSettings(settings: TurnSettings, setup: Setup): TurnSettings {
  const model = settings.model ?? setup.defaultModel;
  const listed = setup.models.find(({ id }) => id === model);
  const effort = settings.effort ?? setup.defaultEffort ?? listed?.defaultEffort;
  const lacksFastMode = setup.models.length > 0 && listed?.fastMode === undefined;
  const fast = lacksFastMode ? undefined : (settings.fast ?? IS_FAST[setup.configuredTier ?? 'default']);
  return { ...settings, model, effort, fast };
}

/** Replaces a model that the account lacks with the account's default. Returns undefined if no change is needed. */
export function withAvailableModel(
  settings: TurnSettings,
  { models, defaultModel }: Pick<Setup, 'models' | 'defaultModel'>,
): { settings: TurnSettings; notice?: string } | undefined {
  const { model } = settings;
  if (!defaultModel || model === defaultModel || models.some(({ id }) => id === model)) return undefined;
  if (!model) return { settings: { ...settings, model: defaultModel } };
  return {
    settings: { ...settings, model: defaultModel, effort: undefined },
    notice: `This account does not offer ${model}, so the conversation goes on with ${defaultModel}.`,
  };
}

/** The "from" and "to" labels of a divider. They name only what changed. */
export function dividerLabels({ from, to }: DividerItem): [string, string] {
  const label = ({ model, effort = 'default' }: ModelAndEffort): string => {
    const effortText = `${effort === 'xhigh' ? 'extra high' : effort} effort`;
    if (from.effort === to.effort) return model;
    return from.model === to.model ? effortText : `${model}, ${effortText}`;
  };
  return [label(from), label(to)];
}
