import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useState } from 'react';
import { moveFocusByArrow } from './arrowKeys';

interface Props<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  /** For a list of `length` items, of which `items` are those from `start`. It is told the first one in sight. */
  readonly part?: {
    readonly start: number;
    readonly length: number;
    readonly onScrollTo: (index: number) => void;
  };
  /** Where it starts. `onRest` is told where each scrolling ends. */
  readonly scrolled?: { readonly top: number; readonly onRest: (top: number) => void };
  readonly usualHeight?: number;
  readonly keyOf: (item: Item) => string;
  readonly children: (item: Item) => ReactNode;
}

/** A list that scrolls, and holds only the items that are in sight or near it. */
export function VirtualList<Item>({
  label,
  items,
  part,
  scrolled,
  usualHeight = 22,
  keyOf,
  children,
}: Props<Item>): ReactNode {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { start: first = 0, length = items.length, onScrollTo } = part ?? {};
  // An item that is no longer held keeps its key, and so its height, or the list would jump.
  const [keys] = useState(() => new Map<number, string>());
  items.forEach((item, index) => keys.set(first + index, keyOf(item)));
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoised
  const virtualizer = useVirtualizer({
    count: length,
    getScrollElement: () => scroller,
    // By index, a row that arrives on top would be given the height of the one that it displaced.
    getItemKey: (index) => keys.get(index) ?? index,
    estimateSize: () => usualHeight,
    initialOffset: scrolled?.top,
    overscan: 8,
  });
  const inSight = virtualizer.range?.startIndex ?? 0;
  useEffect(() => onScrollTo?.(inSight), [inSight, onScrollTo]);
  return (
    <div
      ref={setScroller}
      className="virtual"
      onKeyDown={moveFocusByArrow}
      onScrollEnd={({ currentTarget }) => scrolled?.onRest(currentTarget.scrollTop)}
    >
      <ul aria-label={label} style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const item = items[index - first];
          if (item === undefined) return null;
          return (
            <li
              key={keyOf(item)}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={length}
              style={{ position: 'absolute', insetInline: 0, top: start }}
            >
              {children(item)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
