import type { ToWebview } from '../../shared/messages';
import './appearance.css';

const backdrop = Object.assign(document.createElement('img'), { className: 'backdrop', alt: '' });

/** Sets properties on the page, which the policy allows where it forbids a `style` attribute. */
export function applyAppearance(message: ToWebview): void {
  if (message.type === 'appearance') {
    document.body.style.setProperty('--chat-font-size', `${message.appearance.fontSize}px`);
    backdrop.style.opacity = String(message.appearance.opacity);
  }
  if (message.type !== 'background') return;
  backdrop.remove();
  // A damaged image is never shown, nor one that was removed while it loaded.
  backdrop.onload = message.dataUrl ? () => document.body.prepend(backdrop) : null;
  if (message.dataUrl) backdrop.src = message.dataUrl;
}
