// Loaded with the first formula.
import katex, { type KatexOptions } from 'katex';
import { copyFormulasAsSource } from './copy-formulas';

interface KatexNode {
  readonly attributes?: Record<string, string>;
  readonly children?: readonly KatexNode[];
  toNode(): HTMLElement;
}

/** KaTeX exports this for custom output, without a type. */
const { __renderToDomTree: buildTree } = katex as unknown as {
  __renderToDomTree: (tex: string, options: KatexOptions) => KatexNode;
};

/** Typesetting cannot pause, so a longer formula stays source. */
const MAX_TEX_CHARACTERS = 4000;
/** Macros and column counts can make a short formula huge, and the last three write to the console. */
const REFUSED =
  /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command|(?:err)?message|show)(?![a-z])|\{align(?:ed)?at\*?\}(?!\s*\{\d\d?\})/i;
const OPTIONS: KatexOptions = {
  strict: false,
  maxSize: 20,
  // Returning false would draw the command in red, and drop its arguments.
  trust: ({ command }) => {
    throw new Error(`${command} is not allowed.`);
  },
};

/** Only a formula that scrolls is a stop for the Tab key. */
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute('tabindex', '0');
    else target.removeAttribute('tabindex');
  }
});

document.addEventListener('copy', copyFormulasAsSource);

/** Replaces the element's content, unless the TeX is bad. Returns a function to call when the element goes. */
export function typeset(element: HTMLElement, tex: string, displayMode: boolean): (() => void) | undefined {
  const drawn = draw(tex, displayMode);
  if (!drawn) return undefined;
  element.replaceChildren(drawn);
  sizes.observe(element);
  return () => sizes.unobserve(element);
}

function draw(tex: string, displayMode: boolean): HTMLElement | undefined {
  if (tex.length > MAX_TEX_CHARACTERS || REFUSED.test(tex)) return undefined;
  try {
    const tree = buildTree(tex, { ...OPTIONS, displayMode });
    deferStyles(tree);
    const drawn = tree.toNode();
    for (const styled of drawn.querySelectorAll<SVGElement>('[data-style]')) {
      styled.style.cssText = styled.dataset.style ?? '';
    }
    return drawn;
  } catch {
    return undefined;
  }
}

/** KaTeX sizes arrows and tall brackets by a `style` attribute. The page's CSP allows only the property. */
function deferStyles({ attributes, children = [] }: KatexNode): void {
  if (attributes?.style) {
    attributes['data-style'] = attributes.style;
    delete attributes.style;
  }
  children.forEach(deferStyles);
}
