import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { PickerChoice } from './picker';
import './fields.css';

interface FieldProps {
  readonly label: string;
  readonly note?: string;
  readonly description?: string;
  readonly error?: string;
  readonly children: ComponentChildren;
}

export function LabeledField({ label, note, description, error, children }: FieldProps): VNode {
  return (
    <fieldset class="field">
      <legend>
        {label} {note && <span class="field-note">{note}</span>}
      </legend>
      {description && <div class="plain-text">{description}</div>}
      {children}
      {error && (
        <div class="field-error error-text" role="alert" ref={scrollToFirstError}>
          {error}
        </div>
      )}
    </fieldset>
  );
}

/** A long form scrolls, and its first error may be out of sight. */
function scrollToFirstError(error: HTMLElement | null): void {
  const form = error?.closest('.field')?.parentElement;
  form?.querySelector('.field-error')?.scrollIntoView({ block: 'nearest' });
}

interface ControlProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

interface TextFieldProps extends ControlProps<string> {
  readonly placeholder?: string;
  readonly secret?: boolean;
}

export function TextField({ label, value, placeholder, secret, onChange }: TextFieldProps): VNode {
  return (
    <vscode-text-field
      type={secret ? 'password' : 'text'}
      placeholder={placeholder}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {label}
    </vscode-text-field>
  );
}

/** The toolkit also fires `change` when we set the property, so `onChange` is called only for a new value. */
export function Checkbox({ label, value, onChange }: ControlProps<boolean>): VNode {
  return (
    <vscode-checkbox
      checked={value}
      onChange={({ currentTarget: { checked } }) => checked !== value && onChange(checked)}
    >
      {label}
    </vscode-checkbox>
  );
}

type RadioGroupProps = ControlProps<string> & { readonly choices: readonly PickerChoice[] };

/** Uses native inputs, because Tab cannot reach the toolkit's radio group while nothing is selected. */
export function RadioGroup({ label, choices, value, onChange }: RadioGroupProps): VNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label}>
      {choices.map(({ id, label, description }) => (
        <label key={id} class="radio">
          <input type="radio" name={name} checked={id === value} onChange={() => onChange(id)} />
          <span>
            {label} {description && <span class="field-note">{description}</span>}
          </span>
        </label>
      ))}
    </div>
  );
}
