import type { VNode } from 'preact';
import { ACCESS_CHOICES, ACCESS_ICONS } from '../../shared/access-choices';
import type { ContextUsage, TurnSettings } from '../../shared/conversation';
import type { Setup } from '../../shared/setup';
import { useChat } from '../app/chat-context';
import { memo } from '../app/memo';
import { Icon } from '../controls/icon';
import { Picker } from '../controls/picker';
import { FastToggle } from '../usage/fast-toggle';
import { contextSummary, effortChoices, modelChoices, withModel } from './choices';

const NEARLY_FULL_PERCENT = 85;

export const SettingPickers = memo(
  ({ settings, setup }: { readonly settings: TurnSettings; readonly setup: Setup }) => {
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
        <Picker
          name="Access"
          icon={ACCESS_ICONS[settings.access]}
          choices={ACCESS_CHOICES}
          value={settings.access}
          onPick={(access) => configure({ ...settings, access })}
        />
        <button
          type="button"
          class="picker-button plan-toggle"
          aria-label="Plan mode"
          aria-pressed={settings.plan === true}
          title="Plan mode: Codex explores, asks and proposes a plan before it changes anything"
          onClick={() => configure({ ...settings, plan: !settings.plan })}
        >
          <Icon name="checklist" />
          <span class="truncate">Plan</span>
        </button>
      </>
    );
  },
);

export function ContextRing({ usage }: { readonly usage: ContextUsage }): VNode {
  const { percent, label } = contextSummary(usage);
  return (
    <span
      class={percent >= NEARLY_FULL_PERCENT ? 'context-ring nearly-full' : 'context-ring'}
      role="img"
      aria-label={label}
      title={label}
    >
      <svg viewBox="0 0 16 16">
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength={100} stroke-dasharray={`${percent} 100`} />
      </svg>
    </span>
  );
}
