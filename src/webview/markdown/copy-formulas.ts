/** Copies a selection with the TeX of its formulas. The browser would copy each one's glyphs, twice over. */
export function copyFormulasAsSource(event: ClipboardEvent): void {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return;
  const range = selection.getRangeAt(0).cloneRange();
  const [first, last] = [range.startContainer, range.endContainer].map(drawnFormulaAround);
  if (first) range.setStartBefore(first);
  if (last) range.setEndAfter(last);

  const copy = document.createElement('div');
  copy.append(range.cloneContents());
  const formulas = copy.querySelectorAll<HTMLElement>('.formula:has(.katex)');
  if (formulas.length === 0) return;
  for (const formula of formulas) formula.textContent = formula.dataset.source ?? '';

  // `innerText` has line breaks only for what is laid out.
  copy.className = 'markdown';
  document.body.append(copy);
  const unselectable = [...copy.querySelectorAll('*')].filter(
    (element) => getComputedStyle(element).userSelect === 'none',
  );
  for (const element of unselectable) element.remove();
  event.clipboardData?.setData('text/plain', copy.innerText);
  copy.remove();
  event.preventDefault();
}

function drawnFormulaAround(node: Node): Element | null | undefined {
  return (node instanceof Element ? node : node.parentElement)?.closest('.formula:has(.katex)');
}
