import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Item } from '../../shared/transcript';

/** A card to scroll to and expand, and the page of its output if it has several. */
export interface RevealTarget {
  readonly turnId: string;
  readonly rowId: string;
  readonly item: Item;
  readonly page?: number;
}

/** What the user has expanded or collapsed. It is stored outside the rows, which unmount when they scroll away. */
export interface DisclosureState {
  readonly open: Map<string, boolean>;
  readonly beforeToggle: () => void;
  readonly revealed?: RevealTarget;
}

export const DisclosureContext = createContext<DisclosureState>({
  open: new Map(),
  beforeToggle: () => undefined,
});

export function useDisclosure(id: string, startsOpen = false): readonly [open: boolean, toggle: () => void] {
  const { open, beforeToggle } = useContext(DisclosureContext);
  const [, redraw] = useState({});
  const isOpen = open.get(id) ?? startsOpen;
  const toggle = (): void => {
    beforeToggle();
    open.set(id, !isOpen);
    redraw({});
  };
  return [isOpen, toggle];
}

/** The ids that must be open for all of a card's text to be visible. */
export function disclosureIds({ rowId, item }: RevealTarget): string[] {
  return [rowId, ...(item.kind === 'fileChange' ? item.edits.map(({ path }) => `${rowId} ${path}`) : [])];
}
