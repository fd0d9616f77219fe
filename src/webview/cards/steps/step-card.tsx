import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../../controls/icon';
import { useDisclosure } from '../../controls/disclosure';
import { type StepItem, stepLabel } from './step-labels';
import './step.css';

export interface StepProps<Item> {
  readonly id: string;
  readonly item: Item;
}

interface Slots {
  /** Mounted only while the step is open. A step without children cannot be opened. */
  readonly children?: ComponentChildren;
  /** Shown while the step is closed. */
  readonly preview?: ComponentChildren;
}

export function StepCard({ id, item, preview, children }: StepProps<StepItem> & Slots): VNode {
  const [open, toggle] = useDisclosure(id);
  const { icon, verb, subject, code, duration, outcome, exitCode } = stepLabel(item);
  const line = (
    <>
      <Icon name={item.status === 'running' ? 'loading' : icon} />
      {verb && <span class="step-verb">{verb} </span>}
      {subject && (
        <span class={code ? 'step-subject truncate mono' : 'step-subject truncate'} title={subject}>
          {subject}
        </span>
      )}
      {duration && <span> · {duration}</span>}
      {outcome && (
        <span class="step-outcome">
          {' '}
          · {outcome}
          {exitCode !== undefined && <span class="step-exit"> (exit {exitCode})</span>}
        </span>
      )}
    </>
  );
  return (
    <div class="step" data-status={item.status}>
      {children ? (
        <button type="button" class="step-line" aria-expanded={open} onClick={toggle}>
          {line}
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        </button>
      ) : (
        <div class="step-line">{line}</div>
      )}
      {(open ? children : preview) && <div class="step-body">{open ? children : preview}</div>}
    </div>
  );
}
