/** Pixels between a menu and the edge of the view. */
const MARGIN = 4;

/** A button's box, or a point, in the view's coordinates. */
export type MenuAnchor = Pick<DOMRectReadOnly, 'left' | 'right' | 'top' | 'bottom'>;

type Size = Pick<DOMRectReadOnly, 'width' | 'height'>;

/** Below and to the right of the anchor where it fits, otherwise on the other side, and always in view. */
export function positionMenu(anchor: MenuAnchor, menu: Size, view: Size): { left: number; top: number } {
  const fitsRight = anchor.left + menu.width + MARGIN <= view.width;
  const fitsBelow = anchor.bottom + menu.height + MARGIN <= view.height;
  return {
    left: Math.max(MARGIN, fitsRight ? anchor.left : anchor.right - menu.width),
    top: Math.max(MARGIN, fitsBelow ? anchor.bottom : anchor.top - menu.height),
  };
}
