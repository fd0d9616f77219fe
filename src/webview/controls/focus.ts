/** For `focusout`, which also fires when the focus only moves within the element. */
export function focusLeavesElement({
  currentTarget,
  relatedTarget,
}: FocusEvent & { currentTarget: Element }): boolean {
  return !(relatedTarget instanceof Node && currentTarget.contains(relatedTarget));
}
