import type { VNode } from 'preact';
import type { PlanItem } from '../../shared/transcript';
import { Icon } from '../controls/icon';
import './plan.css';

const STATUS = {
  pending: { icon: 'circle-large-outline', label: 'To do' },
  running: { icon: 'arrow-circle-right', label: 'In progress' },
  done: { icon: 'pass-filled', label: 'Done' },
};

export function PlanCard({ item }: { readonly item: PlanItem }): VNode {
  const done = item.steps.filter(({ status }) => status === 'done').length;
  return (
    <div class="card plan">
      <div class="card-header">
        <Icon name="checklist" />
        <span class="truncate">Plan</span>
        <span class="step-caption">
          {done} of {item.steps.length} done
        </span>
      </div>
      {item.explanation && <p class="plain-text muted">{item.explanation}</p>}
      <ol>
        {item.steps.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            <Icon name={STATUS[status].icon} />
            <span class="visually-hidden">{STATUS[status].label}: </span>
            <span class="plain-text">{text}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
