import type { VNode } from 'preact';

/** A codicon. It is decoration: whatever it means must also be said in text or a label. */
export function Icon({ name }: { readonly name: string }): VNode {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <span class={`codicon codicon-${name}${spin}`} aria-hidden="true" />;
}
