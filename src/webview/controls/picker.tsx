import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { focusLeavesElement, menuIndexForKey, menuItemProps } from './focus';
import { Icon } from './icon';
import type { MenuItem } from './menu';
import './picker.css';

/** One entry of a picker or a group of options. */
export interface PickerChoice<Id extends string = string> {
  readonly id: Id;
  readonly label: string;
  readonly description: string;
}

interface PickerProps<Id extends string> {
  readonly name: string;
  readonly icon?: string;
  /** Shown after the label, and never truncated. */
  readonly badge?: string;
  readonly choices: readonly PickerChoice<Id>[];
  readonly value?: Id;
  /** Shown below the choices. */
  readonly actions?: readonly Pick<MenuItem, 'label' | 'run'>[];
  readonly onOpen?: () => void;
  readonly onPick: (id: Id) => void;
}

/** A button with a menu above it. The menu stays within the nearest positioned ancestor's width. */
export function Picker<Id extends string>(props: PickerProps<Id>): VNode {
  const { name, icon, badge, choices, value, actions = [], onOpen, onPick } = props;
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const label = choices.find(({ id }) => id === value)?.label;
  const fullLabel = label === undefined ? name : `${name}: ${[label, badge].filter(Boolean).join(', ')}`;
  const items = (): HTMLElement[] => [...(menu.current?.querySelectorAll('button') ?? [])];

  useLayoutEffect(() => {
    if (!open) return;
    onOpen?.();
    (items().find((item) => item.ariaChecked === 'true') ?? items()[0])?.focus();
  }, [open]);

  function close(): void {
    button.current?.focus();
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const all = items();
    const target = menuIndexForKey(event.key, all);
    if (open && event.key === 'Escape') close();
    else if (open && target !== undefined) all.at(target)?.focus();
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') setOpen(true);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div
      class="picker"
      data-name={name}
      data-value={value}
      onKeyDown={onKeyDown}
      onFocusOut={(event) => focusLeavesElement(event) && setOpen(false)}
    >
      <button
        ref={button}
        type="button"
        class="picker-button"
        aria-label={fullLabel}
        title={fullLabel}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {icon && <Icon name={icon} />}
        <span class="truncate">{label ?? name}</span>
        {badge && <span class="picker-badge">{badge}</span>}
        <Icon name="chevron-down" />
      </button>
      {open && (
        <div
          ref={menu}
          class="picker-menu"
          role="menu"
          aria-label={name}
          tabIndex={-1}
          style={{ '--anchor': `${button.current?.offsetLeft ?? 0}px` }}
        >
          <div class="picker-heading" aria-hidden="true">
            {name}
          </div>
          {choices.map((choice) => (
            <button
              key={choice.id}
              role="menuitemradio"
              aria-checked={choice.id === value}
              {...menuItemProps(close, () => onPick(choice.id))}
            >
              <Icon name={choice.id === value ? 'check' : 'blank'} />
              <span>
                {choice.label} <span class="picker-description">{choice.description}</span>
              </span>
            </button>
          ))}
          {actions.length > 0 && <hr />}
          {actions.map((action) => (
            <button key={action.label} role="menuitem" {...menuItemProps(close, action.run)}>
              <Icon name="blank" />
              {action.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
