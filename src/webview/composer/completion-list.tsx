import type { AriaAttributes, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Icon } from '../controls/icon';
import './completion-list.css';
import type { CompletionState } from './use-completion';

const LIST_ID = 'completions';
const optionId = (index: number): string => `${LIST_ID}-${index}`;

/** Ties the message box to the list, so that a screen reader follows the arrow keys. */
export function completionAria({ options, active }: CompletionState): AriaAttributes {
  if (options.length === 0) return { 'aria-autocomplete': 'list' };
  const activeId = active === undefined ? undefined : optionId(active);
  return { 'aria-autocomplete': 'list', 'aria-controls': LIST_ID, 'aria-activedescendant': activeId };
}

export function CompletionList({ token, options, active, loading, activate }: CompletionState): VNode | null {
  useLayoutEffect(() => {
    document.getElementById(optionId(active ?? 0))?.scrollIntoView({ block: 'nearest' });
  }, [active, token?.query]);

  if (!token) return null;
  if (options.length === 0) {
    return (
      <div class="completions completions-note" role="status">
        {loading ? 'Searching…' : 'No matches'}
      </div>
    );
  }
  const groups = Map.groupBy(options.entries(), ([, { group }]) => group);
  return (
    <div
      id={LIST_ID}
      class="completions"
      role="listbox"
      tabIndex={0}
      aria-label={token.trigger === '/' ? 'Commands and skills' : 'Files, folders, conversations and more'}
      // A click must not take the focus from the message box.
      onMouseDown={(event) => event.preventDefault()}
    >
      {[...groups].map(([group, members]) => (
        <div key={group} role="group" aria-label={group}>
          <div class="menu-heading" aria-hidden="true">
            {group}
          </div>
          {members.map(([index, { icon, label, detail, pick }]) => (
            <div
              key={index}
              id={optionId(index)}
              role="option"
              aria-selected={index === active}
              title={detail}
              onPointerMove={() => index !== active && activate(index)}
              onClick={pick}
            >
              <Icon name={icon} />
              <span class="truncate">{label}</span> <span class="truncate completion-detail">{detail}</span>
              {active === undefined && index === 0 && <kbd aria-hidden="true">Tab</kbd>}
            </div>
          ))}
        </div>
      ))}
      {token.trigger === '@' && token.query === '' && (
        <div class="completions-note" aria-hidden="true">
          Type to find a file or a folder
        </div>
      )}
    </div>
  );
}
