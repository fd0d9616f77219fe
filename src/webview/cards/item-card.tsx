import type { VNode } from 'preact';
import type { Item } from '../../shared/transcript';
import './card.css';
import { CommandStep } from './steps/command';
import { Divider } from './divider';
import { FileChangeCard, FileChangeStep } from './changes/file-change';
import { GeneratedImage, ViewedImage } from './steps/image';
import { PlanCard } from './plan';
import { ProposalCard } from './messages/proposal-card';
import { ReplyCard } from './messages/reply-card';
import { DetailStep, NoticeCard, ReasoningStep, SearchStep, ToolStep } from './steps/simple-steps';
import { UserMessage } from './messages/user-message';

interface ItemCardProps {
  /** Unique in the conversation, unlike `item.id`. */
  readonly id: string;
  readonly item: Item;
  readonly isResult: boolean;
  readonly asStep?: boolean;
}

export function ItemCard({ id, item, isResult, asStep }: ItemCardProps): VNode {
  switch (item.kind) {
    case 'user':
      return <UserMessage id={id} text={item.text} attachments={item.attachments} origin={item.origin} />;
    case 'reply':
      return item.isProposal ? <ProposalCard item={item} /> : <ReplyCard item={item} copyable={isResult} />;
    case 'reasoning':
      return <ReasoningStep id={id} item={item} />;
    case 'command':
      return <CommandStep id={id} item={item} />;
    case 'fileChange':
      return asStep ? <FileChangeStep id={id} item={item} /> : <FileChangeCard id={id} item={item} />;
    case 'tool':
      return <ToolStep id={id} item={item} />;
    case 'search':
      return <SearchStep id={id} item={item} />;
    case 'image':
      if (item.source === 'generated') return <GeneratedImage id={id} item={item} />;
      return <ViewedImage id={id} item={item} />;
    case 'plan':
      return <PlanCard item={item} />;
    case 'notice':
      return <NoticeCard item={item} />;
    case 'divider':
      return <Divider item={item} />;
    case 'subagent':
    case 'unknown':
      return <DetailStep id={id} item={item} />;
  }
}
