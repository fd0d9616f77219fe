import type { AriaAttributes, Ref, VNode } from 'preact';
import './text-box.css';

const MAX_ROWS = 12;

interface TextBoxProps extends AriaAttributes {
  readonly inputRef: Ref<HTMLTextAreaElement>;
  readonly label: string;
  readonly placeholder?: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  readonly onKeyDown: (event: KeyboardEvent) => void;
  readonly onPaste?: (event: ClipboardEvent) => void;
  /** Called when the caret may have moved, or the focus has changed. */
  readonly onCaret?: () => void;
}

/** A textarea that grows with its text. `rows` approximates that in browsers without `field-sizing`. */
export function TextBox({ inputRef, label, value, onChange, onCaret, ...rest }: TextBoxProps): VNode {
  return (
    <textarea
      ref={inputRef}
      class="text-box"
      role="textbox"
      aria-label={label}
      dir="auto"
      rows={value.split('\n', MAX_ROWS).length}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
      onKeyUp={onCaret}
      onClick={onCaret}
      onFocus={onCaret}
      onBlur={onCaret}
      {...rest}
    />
  );
}

export function TextError({ message }: { readonly message: string }): VNode {
  return (
    <div class="error-text" role="alert">
      {message}
    </div>
  );
}
