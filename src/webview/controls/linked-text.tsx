import type { VNode } from 'preact';
import { trimWebAddress } from '../../shared/cjk';
import { useChat } from '../host/chat-context';
import { LinkButton } from './buttons';

/** Has one capture group, so that `split` keeps the URLs. Trailing punctuation is not part of a URL. */
const WEB_ADDRESS = /(https:\/\/[^\s<>"()]*[^\s<>"().,;:])/;

/** Plain text in which web addresses can be opened. */
export function LinkedText({ text }: { readonly text: string }): VNode {
  const { request } = useChat();
  const link = (word: string): VNode => {
    const url = trimWebAddress(word);
    return (
      <>
        <LinkButton onClick={() => request({ type: 'openUrl', url })}>{url}</LinkButton>
        <LinkedText text={word.slice(url.length)} />
      </>
    );
  };
  return <>{text.split(WEB_ADDRESS).map((part, index) => (index % 2 === 1 ? link(part) : part))}</>;
}
