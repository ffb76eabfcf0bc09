import type { MouseEvent } from 'react';

/** Leaves out the second half of a double click, which would act again, or on a row that has just moved up. */
export function onFirstClick(act: (event: MouseEvent) => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) act(event);
  };
}
