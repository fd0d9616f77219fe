import type { VNode } from 'preact';
import type { DividerItem } from '../../shared/transcript';
import { dividerLabels } from '../../shared/model-choice';
import { Icon } from '../controls/icon';
import './divider.css';

export function Divider({ item }: { readonly item: DividerItem }): VNode {
  const [from, to] = dividerLabels(item);
  return (
    <div class="divider">
      <span>
        {from} <Icon name="arrow-right" />
        <span class="visually-hidden">changed to</span> {to}
      </span>
    </div>
  );
}
