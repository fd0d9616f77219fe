import type { VNode } from 'preact';
import { accessChoice, type EffectiveAccess } from '../../shared/access-choices';
import type { ContextUsage, TurnSettings } from '../../shared/conversation';
import type { Setup } from '../../shared/setup';
import { useChat } from '../host/chat-context';
import { memo } from '../host/memo';
import { Icon } from '../controls/icon';
import { Picker } from '../controls/picker';
import { FastToggle } from '../usage/fast-toggle';
import { contextSummary, effortChoices, modelChoices, withModel } from './picker-options';

const NEARLY_FULL_PERCENT = 85;

type ModelPickersProps = { readonly settings: TurnSettings; readonly setup: Setup };

export const ModelPickers = memo(({ settings, setup }: ModelPickersProps) => {
  const { request } = useChat();
  const configure = (changed: TurnSettings): void => request({ type: 'configure', settings: changed });
  const models = modelChoices(settings, setup);
  const efforts = effortChoices(settings, setup);
  return (
    <>
      {models.choices.length > 0 && (
        <Picker name="Model" {...models} onPick={(id) => configure(withModel(settings, id, setup))} />
      )}
      {efforts.choices.length > 0 && (
        <Picker name="Effort" {...efforts} onPick={(effort) => configure({ ...settings, effort })} />
      )}
      <FastToggle settings={settings} setup={setup} />
    </>
  );
});

type ModePickersProps = { readonly settings: TurnSettings; readonly access?: EffectiveAccess };

export const ModePickers = memo(({ settings, access }: ModePickersProps) => {
  const { request } = useChat();
  const configure = (changed: TurnSettings): void => request({ type: 'configure', settings: changed });
  const current = access?.current ?? settings.access;
  const choices = access?.choices ?? [accessChoice(current)];
  return (
    <>
      <Picker
        name="Access"
        icon={accessChoice(current).icon}
        choices={choices}
        value={current}
        onPick={(picked) => configure({ ...settings, access: picked })}
      />
      <button
        type="button"
        class="picker-button"
        aria-label="Plan mode"
        aria-pressed={settings.plan === true}
        title="Plan mode: Codex explores, asks and proposes a plan before it changes anything"
        onClick={() => configure({ ...settings, plan: !settings.plan })}
      >
        <Icon name="checklist" />
        Plan
      </button>
    </>
  );
});

export function ContextRing({ usage }: { readonly usage: ContextUsage }): VNode {
  const { percent, label } = contextSummary(usage);
  const classes = percent >= NEARLY_FULL_PERCENT ? 'context-ring nearly-full' : 'context-ring';
  return (
    <span class={classes} role="img" aria-label={label} title={label}>
      <svg viewBox="0 0 16 16">
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength={100} stroke-dasharray={`${percent} 100`} />
      </svg>
    </span>
  );
}
