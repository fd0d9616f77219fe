/**
 * Lines are nested in blocks of these sizes, so that adding a line invalidates little of the layout.
 * When a block fills up, one frame restyles and repaints the parts of it that were not yet skipped.
 */
const BLOCK_LINES = [512, 64, 8, 1];

/** The lines of a code block, one element each. Appending to the code touches only its last line. */
export class CodeLines {
  readonly elements: HTMLElement[] = [];
  /** Called with the index of the first line that is new or different. */
  onChange?: (firstLine: number) => void;
  #earlier: readonly string[] = [];
  /** The complete lines between the `earlier` pieces and the last line. */
  #settled = '';

  /** The code is the `earlier` pieces, which are whole lines, followed by `rest`. */
  update(container: HTMLElement, earlier: readonly string[], rest: string): void {
    const { elements } = this;
    let text = earlier.slice(this.#earlier.length).join('') + rest;
    const isAppend = this.#earlier.every((piece, index) => piece === earlier[index]);
    if (!isAppend || text.slice(0, this.#settled.length) !== this.#settled) {
      container.replaceChildren();
      elements.length = 0;
      this.#settled = '';
      text = earlier.join('') + rest;
    }

    let index = Math.max(0, elements.length - 1);
    const firstLine = index;
    for (const line of text.slice(this.#settled.length).split('\n')) {
      const element = elements[index++] ?? this.#addLine(container);
      if (element.textContent !== `${line}\n`) element.textContent = `${line}\n`;
    }
    this.#earlier = earlier;
    this.#settled = rest.slice(0, rest.lastIndexOf('\n') + 1);
    this.onChange?.(firstLine);
  }

  #addLine(container: HTMLElement): HTMLElement {
    let element = container;
    for (const size of BLOCK_LINES) {
      if (this.elements.length % size === 0) element.append(document.createElement('span'));
      element = element.lastElementChild as HTMLElement;
    }
    this.elements.push(element);
    return element;
  }
}
