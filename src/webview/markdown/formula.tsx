import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { FormulaSource } from './formulas';

type Typesetter = typeof import('./typeset');

let loading: Promise<Typesetter> | undefined;
let typesetter: Typesetter | undefined;

/** Shows its source until KaTeX has loaded, and for good if KaTeX cannot draw it. */
export function Formula({ raw, tex, display }: FormulaSource): VNode {
  const element = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;
    target.textContent = raw;
    if (typesetter) return typesetter.typeset(target, tex, display);

    let isCurrent = true;
    let release: (() => void) | undefined;
    const draw = (loaded: Typesetter): void => {
      if (isCurrent) release = loaded.typeset(target, tex, display);
    };
    // A task each, since a whole page of formulas may be waiting.
    (loading ??= load()).then((loaded) => setTimeout(draw, 0, loaded), console.warn);
    return () => {
      isCurrent = false;
      release?.();
    };
  }, [raw, tex, display]);

  return <span ref={element} class={display ? 'formula formula-display' : 'formula'} data-source={raw} />;
}

async function load(): Promise<Typesetter> {
  try {
    const [loaded] = await Promise.all([import('./typeset'), loadStyles()]);
    return (typesetter = loaded);
  } catch (error) {
    // The next formula tries again.
    loading = undefined;
    throw error;
  }
}

/** The build puts KaTeX's styles beside the page's own. Imported, they would become a part of those. */
function loadStyles(): Promise<unknown> {
  const own = document.querySelector<HTMLLinkElement>('link[rel=stylesheet]');
  const link = document.createElement('link');
  link.rel = 'stylesheet';
  link.href = new URL('katex.css', own?.href).href;
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => reject(new Error(`${link.href} did not load.`));
    document.head.append(link);
  });
}
