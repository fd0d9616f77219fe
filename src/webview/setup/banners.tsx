import type { VNode } from 'preact';
import type { Banner } from '../../shared/setup';
import { useChat } from '../host/chat-context';
import { memo } from '../host/memo';
import { Button, CopyButton } from '../controls/buttons';
import { Callout } from '../controls/callout';
import './banners.css';

export const Banners = memo(({ banners }: { readonly banners: readonly Banner[] }) => (
  <div class="banners column">
    {banners.map((banner) => (
      <BannerView key={banner.id} banner={banner} />
    ))}
  </div>
));

function BannerView({ banner }: { readonly banner: Banner }): VNode {
  const { request } = useChat();
  const { severity, title, detail, code, actions } = banner;
  const role = severity === 'error' ? 'alert' : 'status';
  return (
    <Callout severity={severity} role={role} title={title} detail={detail}>
      {code && (
        <div class="banner-code">
          <pre class="code-box">{code}</pre>
          <CopyButton label="Copy" onCopy={() => request({ type: 'copy', text: code })} />
        </div>
      )}
      {actions.length > 0 && (
        <div class="actions">
          {actions.map(({ label, action }, index) => (
            <Button
              key={action}
              secondary={index > 0}
              onClick={() => request({ type: 'setupAction', action })}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
    </Callout>
  );
}
