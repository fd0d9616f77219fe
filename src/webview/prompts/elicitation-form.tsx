import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { escapeHiddenCharacters } from '../../shared/hidden-characters';
import { fieldEntry, validateForm, type FormEntries } from '../../shared/prompt-form';
import type { ElicitationPrompt, FormField } from '../../shared/prompts';
import { useChat } from '../host/chat-context';
import { Button } from '../controls/buttons';
import { Checkbox, LabeledField, RadioGroup, TextField } from '../controls/fields';
import { DECLINE_ACTION, PromptFrame, type PromptProps, submitAction } from './prompt-frame';
import { useFormEntries } from './use-form-entries';

export function ElicitationForm({ prompt, waiting }: PromptProps<ElicitationPrompt>): VNode {
  const { fields, message, url, input } = prompt;
  const { request } = useChat();
  const typedNames = fields.filter(({ type }) => type === 'text').map(({ name }) => name);
  const [entries, change] = useFormEntries(prompt.id, typedNames);
  const [showErrors, setShowErrors] = useState(false);
  const form = validateForm(fields, entries);
  const label = fields.length > 0 ? 'Submit' : url ? 'Done' : 'Allow';
  const actions = [submitAction(label, form, () => setShowErrors(true)), DECLINE_ACTION];

  return (
    <PromptFrame prompt={prompt} waiting={waiting} icon="plug" actions={actions}>
      <div class="plain-text">{message}</div>
      {input && <pre class="code-box">{escapeHiddenCharacters(input)}</pre>}
      {url && (
        <>
          <pre class="code-box">{escapeHiddenCharacters(url)}</pre>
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
            entry={fieldEntry(field, entries)}
            onChange={(entry) => change({ [field.name]: entry })}
          />
        );
        return field.type === 'boolean' ? (
          <div key={field.name} class="field">
            {control}
            {field.description && <div class="field-note">{field.description}</div>}
          </div>
        ) : (
          <LabeledField
            key={field.name}
            label={field.label}
            note={field.required ? undefined : 'optional'}
            description={field.description}
            error={showErrors ? form.errors.get(field.name) : undefined}
          >
            {control}
          </LabeledField>
        );
      })}
    </PromptFrame>
  );
}

interface ControlProps {
  readonly field: FormField;
  readonly entry: FormEntries[string];
  readonly onChange: (entry: FormEntries[string]) => void;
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
