import type { VNode } from 'preact';
import type { Banner } from '../../shared/setup';
import { Button, LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { useChat } from '../host/chat-context';
import { BannerCode } from './banners';
import './first-run.css';

/** The next step of setting up, as one button. The other ways to take it are links. */
export function FirstRunStep({ banner }: { readonly banner: Banner }): VNode {
  const { request } = useChat();
  const { severity, title, detail, code, actions } = banner;
  const [primary] = actions.filter(({ label }) => label !== 'Cancel');
  const others = actions.filter((each) => each !== primary);
  return (
    <div class="first-run" role="status">
      <h2>
        {severity === 'progress' && <Icon name="loading" />} {title}
      </h2>
      {detail && <p class="plain-text">{detail}</p>}
      {code && <BannerCode code={code} />}
      {primary && (
        <Button onClick={() => request({ type: 'setupAction', action: primary.action })}>
          {primary.label}
        </Button>
      )}
      <div class="first-run-others">
        {others.map(({ label, action }) => (
          <LinkButton key={action} onClick={() => request({ type: 'setupAction', action })}>
            {label}
          </LinkButton>
        ))}
      </div>
    </div>
  );
}
