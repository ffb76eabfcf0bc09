import type { KeyboardEvent } from 'react';

/** Moves the focus between the `data-stop` elements of a container, as in the editor's own lists. */
export function moveFocusByArrow(event: KeyboardEvent<HTMLElement>): void {
  if (event.defaultPrevented) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-stop]')].filter((stop) =>
    stop.checkVisibility(),
  );
  const index = stops.findIndex((stop) =>
    (stop.closest('.lines, .entry') ?? stop.parentElement)?.contains(document.activeElement),
  );
  const moves: Record<string, number> = {
    ArrowUp: index - 1,
    ArrowDown: index + 1,
    Home: 0,
    End: stops.length - 1,
  };
  const next = moves[event.key];
  if (next === undefined) return;
  event.preventDefault();
  stops[next]?.focus();
}
