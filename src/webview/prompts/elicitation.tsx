import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { revealHidden } from '../../shared/hidden-characters';
import type { ElicitationPrompt, FormField } from '../../shared/prompts';
import { useChat } from '../host/chat-context';
import { Button } from '../controls/buttons';
import { Checkbox, Field, RadioGroup, TextField } from '../controls/fields';
import type { Entries } from '../host/host';
import { checkForm, entryOf } from './form-values';
import { DECLINE, PromptFrame, type PromptProps, submitAction } from './prompt-frame';
import { useEntries } from './use-entries';

export function Elicitation({ prompt, waiting }: PromptProps<ElicitationPrompt>): VNode {
  const { fields, message, url, input } = prompt;
  const { request } = useChat();
  const [entries, change] = useEntries(prompt.id);
  const [showErrors, setShowErrors] = useState(false);
  const form = checkForm(fields, entries);
  const label = fields.length > 0 ? 'Submit' : url ? 'Done' : 'Allow';
  const actions = [submitAction(label, form, () => setShowErrors(true)), DECLINE];

  return (
    <PromptFrame prompt={prompt} waiting={waiting} icon="plug" actions={actions}>
      <div class="plain-text">{message}</div>
      {input && <pre class="code-box">{revealHidden(input)}</pre>}
      {url && (
        <>
          <pre class="code-box">{revealHidden(url)}</pre>
          <div class="actions">
            <Button secondary onClick={() => request({ type: 'openUrl', url })}>
              Open in Browser
            </Button>
          </div>
        </>
      )}
      {fields.map((field) => {
        const control = (
          <Control
            key={field.name}
            field={field}
            entry={entryOf(field, entries)}
            onChange={(entry) => change({ [field.name]: entry })}
          />
        );
        return field.type === 'boolean' ? (
          <div key={field.name} class="field">
            {control}
            {field.description && <div class="field-note">{field.description}</div>}
          </div>
        ) : (
          <Field
            key={field.name}
            label={field.label}
            note={field.required ? undefined : 'optional'}
            description={field.description}
            error={showErrors ? form.errors.get(field.name) : undefined}
          >
            {control}
          </Field>
        );
      })}
    </PromptFrame>
  );
}

interface ControlProps {
  readonly field: FormField;
  readonly entry: Entries[string];
  readonly onChange: (entry: Entries[string]) => void;
}

function Control({ field: { type, label, options }, entry, onChange }: ControlProps): VNode {
  if (typeof entry === 'boolean') return <Checkbox label={label} value={entry} onChange={onChange} />;
  if (typeof entry === 'object') {
    return (
      <>
        {options.map(({ value, label }) => (
          <Checkbox
            key={value}
            label={label}
            value={entry.includes(value)}
            onChange={(on) => onChange(on ? [...entry, value] : entry.filter((other) => other !== value))}
          />
        ))}
      </>
    );
  }
  if (type !== 'choice') return <TextField label={label} value={entry} onChange={onChange} />;
  const choices = options.map(({ value, label }) => ({ id: value, label, description: '' }));
  return <RadioGroup label={label} choices={choices} value={entry} onChange={onChange} />;
}
