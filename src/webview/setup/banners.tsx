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

export function BannerCode({ code }: { readonly code: string }): VNode {
  const { request } = useChat();
  return (
    <div class="banner-code">
      <pre class="code-box">{code}</pre>
      <CopyButton label="Copy" onCopy={() => request({ type: 'copy', text: code })} />
    </div>
  );
}

function BannerView({ banner }: { readonly banner: Banner }): VNode {
  const { request } = useChat();
  const { title, detail, code, actions } = banner;
  const severity = banner.isFirstRun && banner.severity === 'error' ? 'info' : banner.severity;
  const role = severity === 'error' ? 'alert' : 'status';
  return (
    <Callout severity={severity} role={role} title={title} detail={detail}>
      {code && <BannerCode code={code} />}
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
