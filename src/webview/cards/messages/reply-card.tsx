import type { VNode } from 'preact';
import { withMemories } from '../../../shared/memory-citations';
import { portableMarkdown } from '../../../shared/reply-markers';
import type { ReplyItem } from '../../../shared/transcript';
import { useChat, useSingleRequest } from '../../host/chat-context';
import { Button, CopyButton } from '../../controls/buttons';
import { Markdown } from '../../markdown/markdown';
import { replyMarkdown } from './reply-markdown';
import './reply.css';

type ReplyCardProps = { readonly item: ReplyItem; readonly copyable: boolean };

export function ReplyCard({ item, copyable }: ReplyCardProps): VNode {
  const { request } = useChat();
  const { text, status, questions = [] } = item;
  const streaming = status === 'running';
  return (
    <div class="reply">
      <Markdown
        text={streaming ? text : withMemories(item, replyMarkdown(text))}
        streaming={streaming}
        onRequest={request}
      />
      {questions.map((question, index) => (
        <ReplyQuestion key={index} {...question} />
      ))}
      {copyable && text && (
        <div class="reply-actions">
          <CopyButton
            label="Copy reply"
            onCopy={() => request({ type: 'copy', text: portableMarkdown(withMemories(item)) })}
          />
        </div>
      )}
    </div>
  );
}

function ReplyQuestion({ title, options }: NonNullable<ReplyItem['questions']>[number]): VNode {
  const { sent, request } = useSingleRequest();
  return (
    <div class="reply-question" role="group" aria-label={title}>
      <div class="plain-text">{title}</div>
      <div class="actions">
        {options.map((text) => (
          <Button key={text} secondary disabled={sent} onClick={() => request({ type: 'sendOption', text })}>
            {text}
          </Button>
        ))}
      </div>
    </div>
  );
}
