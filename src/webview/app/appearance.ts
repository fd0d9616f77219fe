import type { ToWebview } from '../../shared/messages';
import './appearance.css';

const backdrop = Object.assign(document.createElement('img'), { className: 'backdrop', alt: '' });

/** Sets styles through the DOM, since the Content Security Policy forbids `style` attributes. */
export function applyAppearance(message: ToWebview): void {
  if (message.type === 'appearance') {
    document.body.style.setProperty('--chat-font-size', `${message.appearance.fontSize}px`);
    backdrop.style.opacity = String(message.appearance.opacity);
  }
  if (message.type !== 'background') return;
  backdrop.remove();
  // Add the image only once it has loaded, so that a damaged or since removed one is never shown.
  backdrop.onload = message.dataUrl ? () => document.body.prepend(backdrop) : null;
  if (message.dataUrl) backdrop.src = message.dataUrl;
}
