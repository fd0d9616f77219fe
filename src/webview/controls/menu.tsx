import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { focusLeavesElement, menuIndexForKey, menuItemProps } from './focus';
import { Icon } from './icon';
import './menu.css';
import { type MenuAnchor, positionMenu } from './position-menu';

export interface MenuItem {
  readonly label: string;
  readonly disabled?: boolean;
  readonly run: () => void;
}

interface MenuButtonProps {
  readonly icon: string;
  readonly label: string;
  readonly heading?: string;
  readonly items: readonly MenuItem[];
  /** A selector for the ancestor in which a right click also opens the menu. */
  readonly contextArea?: string;
}

/** An icon with a menu of actions. The menu is in the top layer, so no card or scroller clips it. */
export function MenuButton({ icon, label, heading, items, contextArea }: MenuButtonProps): VNode {
  const [anchor, setAnchor] = useState<MenuAnchor>();
  const button = useRef<HTMLButtonElement>(null);
  const openAtButton = (): void => setAnchor(button.current?.getBoundingClientRect());

  useLayoutEffect(() => {
    const area = contextArea === undefined ? undefined : button.current?.closest<HTMLElement>(contextArea);
    const open = (event: MouseEvent): void => {
      event.preventDefault();
      const { clientX: x, clientY: y } = event;
      // The keyboard's menu key has no pointer position.
      if (event.button < 0) openAtButton();
      else setAnchor({ left: x, right: x, top: y, bottom: y });
    };
    area?.addEventListener('contextmenu', open);
    return () => area?.removeEventListener('contextmenu', open);
  }, [contextArea]);

  function close(): void {
    button.current?.focus({ preventScroll: true });
    setAnchor(undefined);
  }

  return (
    <span class="menu-button" onFocusOut={(event) => focusLeavesElement(event) && setAnchor(undefined)}>
      <button
        ref={button}
        type="button"
        class="icon-button"
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={anchor ? close : openAtButton}
      >
        <Icon name={icon} />
      </button>
      {anchor && <Menu {...{ anchor, label, heading, items }} onClose={close} />}
    </span>
  );
}

interface MenuProps extends Pick<MenuButtonProps, 'label' | 'heading' | 'items'> {
  readonly anchor: MenuAnchor;
  readonly onClose: () => void;
}

function Menu({ anchor, label, heading, items, onClose }: MenuProps): VNode {
  const menu = useRef<HTMLDivElement>(null);
  const enabled = (): HTMLElement[] => [...(menu.current?.querySelectorAll<HTMLElement>(':enabled') ?? [])];

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    element.togglePopover(true);
    const view = { width: innerWidth, height: innerHeight };
    const { left, top } = positionMenu(anchor, element.getBoundingClientRect(), view);
    Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
    enabled()[0]?.focus({ preventScroll: true });
    // Close on `wheel`, not on `scroll`, which a streaming reply fires constantly.
    addEventListener('wheel', onClose, { passive: true });
    return () => removeEventListener('wheel', onClose);
  }, [anchor]);

  function onKeyDown(event: KeyboardEvent): void {
    const all = enabled();
    const target = menuIndexForKey(event.key, all);
    if (event.key === 'Escape') onClose();
    else if (target !== undefined) all.at(target)?.focus({ preventScroll: true });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div
      ref={menu}
      class="menu"
      popover="manual"
      role="menu"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      {heading && (
        <div class="menu-heading" aria-hidden="true">
          {heading}
        </div>
      )}
      {items.map((item) => (
        <button
          key={item.label}
          role="menuitem"
          disabled={item.disabled}
          {...menuItemProps(onClose, item.run)}
        >
          {item.label}
        </button>
      ))}
    </div>
  );
}
