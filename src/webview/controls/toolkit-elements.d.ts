import type { HTMLAttributes } from 'preact';

/** The toolkit's controls have the `value` and `checked` of a native input. */
type Control<Props> = HTMLAttributes<HTMLInputElement> & Props & { disabled?: boolean };

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': Control<{ appearance: 'primary' | 'secondary' }>;
      'vscode-checkbox': Control<{ checked: boolean }>;
      'vscode-text-field': Control<{ value: string; type: 'text' | 'password'; placeholder?: string }>;
    }
  }
}
