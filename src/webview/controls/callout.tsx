import type { ComponentChildren, VNode } from 'preact';
import type { Banner } from '../../shared/setup';
import './callout.css';
import { Icon } from './icon';

interface CalloutProps {
  readonly severity: Banner['severity'];
  readonly role?: 'alert' | 'status';
  readonly title?: string;
  readonly detail?: ComponentChildren;
  /** A small control at the top right. */
  readonly corner?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** A box that says what happened, with the next step as its children. */
export function Callout({ severity, role, title, detail, corner, children }: CalloutProps): VNode {
  return (
    <div class={`callout ${severity}`} role={role}>
      <Icon name={severity === 'progress' ? 'loading' : severity} />
      <div class="callout-body">
        {title && <div class="callout-title">{title}</div>}
        {detail && <div class="callout-detail plain-text">{detail}</div>}
        {children}
      </div>
      {corner}
    </div>
  );
}
