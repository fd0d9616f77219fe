import type { VNode } from 'preact';
import type {
  NoticeItem,
  ReasoningItem,
  SearchItem,
  SubagentItem,
  ToolItem,
  UnknownItem,
} from '../../../shared/transcript';
import { useChat } from '../../host/chat-context';
import { Button } from '../../controls/buttons';
import { Icon } from '../../controls/icon';
import { Markdown } from '../../markdown/markdown';
import { StepCard, type StepProps } from './step-card';

export function ReasoningStep({ id, item }: StepProps<ReasoningItem>): VNode {
  const { request } = useChat();
  return (
    <StepCard id={id} item={item}>
      {item.text && (
        <div class="muted">
          <Markdown text={item.text} streaming={item.status === 'running'} onRequest={request} />
        </div>
      )}
    </StepCard>
  );
}

export function ToolStep({ id, item }: StepProps<ToolItem>): VNode {
  const progress = item.status === 'running' && item.output && (
    <div class="step-caption truncate">{item.output}</div>
  );
  return (
    <StepCard id={id} item={item} preview={progress}>
      {(item.input || item.output) && (
        <>
          <Section title="Input" text={item.input} />
          <Section title={item.status === 'failed' ? 'Error' : 'Output'} text={item.output} />
        </>
      )}
    </StepCard>
  );
}

function Section({ title, text }: { readonly title: string; readonly text: string }): VNode | null {
  if (!text) return null;
  return (
    <>
      <div class="step-caption">{title}</div>
      <pre class="code-box">{text}</pre>
    </>
  );
}

export function SearchStep({ id, item }: StepProps<SearchItem>): VNode {
  return (
    <StepCard id={id} item={item}>
      {item.subject && <div class="plain-text">{item.subject}</div>}
    </StepCard>
  );
}

export function DetailStep({ id, item }: StepProps<SubagentItem | UnknownItem>): VNode {
  return (
    <StepCard id={id} item={item}>
      {item.detail && <pre class="code-box">{item.detail}</pre>}
    </StepCard>
  );
}

export function NoticeCard({ item }: { readonly item: NoticeItem }): VNode {
  const { request } = useChat();
  return (
    <div class="notice">
      <Icon name={item.severity} />
      <div class="notice-body">
        <span class="plain-text">{item.text}</span>
        {item.denial && (
          <>
            <pre class="denied-action">{item.denial.action}</pre>
            <Button onClick={() => request({ type: 'overrule', itemId: item.id })}>Allow Anyway</Button>
          </>
        )}
      </div>
    </div>
  );
}
