import type { VNode } from 'preact';
import type { TurnSettings } from '../../shared/conversation';
import { resolveSettings } from '../../shared/model-choice';
import type { Setup } from '../../shared/setup';
import { useChat } from '../host/chat-context';
import { Icon } from '../controls/icon';

type FastToggleProps = { readonly settings: TurnSettings; readonly setup: Setup };

/** Shown only for a model that has a fast mode. */
export function FastToggle({ settings, setup }: FastToggleProps): VNode | null {
  const { request } = useChat();
  const { model, fast = false } = resolveSettings(settings, setup);
  const description = setup.models.find(({ id }) => id === model)?.fastMode;
  if (description === undefined) return null;
  return (
    <button
      type="button"
      class="picker-button"
      aria-label="Fast mode"
      aria-pressed={fast}
      title={`Fast mode is ${fast ? 'on' : 'off'}: ${description}. It costs more, and applies from the next turn.`}
      onClick={() => request({ type: 'configure', settings: { ...settings, fast: !fast } })}
    >
      <Icon name="zap" />
      Fast
    </button>
  );
}
