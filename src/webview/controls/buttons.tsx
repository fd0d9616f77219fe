import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import './buttons.css';
import { Icon } from './icon';
import './toolkit.css';

const COPIED_MS = 1500;

interface Pressable {
  readonly title?: string;
  readonly disabled?: boolean;
  readonly onClick: (event: MouseEvent) => void;
}

interface ButtonProps extends Pressable {
  readonly secondary?: boolean;
  readonly children: ComponentChildren;
}

export function Button({ secondary, title, disabled = false, onClick, children }: ButtonProps): VNode {
  return (
    <vscode-button
      appearance={secondary ? 'secondary' : 'primary'}
      title={title}
      disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      {children}
    </vscode-button>
  );
}

interface SubmitOrCancelProps {
  readonly label: string;
  readonly disabled: boolean;
  readonly onSubmit: () => void;
  readonly onCancel: () => void;
}

export function SubmitOrCancel({ label, disabled, onSubmit, onCancel }: SubmitOrCancelProps): VNode {
  return (
    <div class="actions">
      <Button disabled={disabled} onClick={onSubmit}>
        {label}
      </Button>
      <Button secondary onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}

interface IconButtonProps extends Pressable {
  readonly icon: string;
  readonly label: string;
  readonly primary?: boolean;
}

/** A native button: the composer needs it before the toolkit has loaded, and rows mount dozens of them. */
export function IconButton({ icon, label, primary, title, disabled, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class={primary ? 'icon-button primary' : 'icon-button'}
      aria-label={label}
      title={title ?? label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function LinkButton(props: Omit<ButtonProps, 'secondary'>): VNode {
  return <button type="button" class="link-button" {...props} />;
}

type CopyButtonProps = { readonly label: string; readonly onCopy: () => void };

export function CopyButton({ label, onCopy }: CopyButtonProps): VNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    onCopy();
    setCopied(true);
  };
  return <IconButton icon={copied ? 'check' : 'copy'} label={label} onClick={copy} />;
}
