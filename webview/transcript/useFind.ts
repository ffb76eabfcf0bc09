import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import type { FindState } from '../../shared/transcript';
import { positionInSight } from './readingPlace';
import type { Send } from './send';

const TYPING_PAUSE_MS = 200;

export interface Find {
  readonly isOpen: boolean;
  readonly text: string;
  /** Rises each time that the box is to take the keyboard. */
  readonly focusCount: number;
  readonly open: () => void;
  readonly close: () => void;
  readonly type: (text: string) => void;
  readonly next: (backwards: boolean) => void;
}

/** The find box and its keys. The host does the searching, and can open the box with words of its own. */
export function useFind(
  found: FindState | null,
  scroller: RefObject<HTMLElement | null>,
  send: Send,
  onOpen: () => void,
): Find {
  const [box, setBox] = useState({
    isOpen: found !== null,
    text: found?.text ?? '',
    given: found?.given,
    focusCount: 0,
  });
  if (found?.given !== undefined && found.given !== box.given)
    setBox({ ...box, isOpen: true, text: found.text, given: found.given });
  const pause = useRef<number>(undefined);

  const search = (text: string): void => {
    clearTimeout(pause.current);
    pause.current = undefined;
    send({ type: 'find', text, near: scroller.current ? positionInSight(scroller.current) : undefined });
  };
  const find: Find = {
    ...box,
    open() {
      onOpen();
      const selected = getSelection()?.toString().trim() ?? '';
      const isUsable = selected !== '' && !selected.includes('\n') && selected.length <= MAX_SEARCH_LENGTH;
      const text =
        isUsable && scroller.current?.contains(getSelection()?.anchorNode ?? null) ? selected : box.text;
      if (!box.isOpen || text !== box.text) search(text);
      setBox({ ...box, isOpen: true, text, focusCount: box.focusCount + 1 });
    },
    close() {
      search('');
      setBox({ ...box, isOpen: false, focusCount: 0 });
      scroller.current?.focus({ preventScroll: true });
    },
    type(text) {
      setBox({ ...box, text });
      clearTimeout(pause.current);
      pause.current = window.setTimeout(() => search(text), TYPING_PAUSE_MS);
    },
    next(backwards) {
      if (!box.isOpen) find.open();
      else if (pause.current === undefined) send({ type: 'findNext', backwards });
      else search(box.text);
    },
  };

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, code, shiftKey, altKey, ctrlKey, metaKey, target } = event;
    const isMac = navigator.userAgent.includes('Macintosh');
    // On a layout without Latin letters, the editor goes by the key's place.
    const isF = /^[ -~]$/.test(key) ? key.toLowerCase() === 'f' : code === 'KeyF';
    // Beside a list, Escape belongs to whatever has the keyboard.
    const isHere =
      target === document.body || (target instanceof Element && target.closest('.viewer') !== null);
    if (altKey || event.isComposing) return;
    if (isF && !shiftKey && metaKey === isMac && ctrlKey !== isMac) find.open();
    else if (ctrlKey || metaKey) return;
    else if (key === 'F3') find.next(shiftKey);
    else if (key === 'Escape' && box.isOpen && isHere) find.close();
    else return;
    // Or the editor would act on the key too.
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener('keydown', listener, true);
    return () => {
      window.removeEventListener('keydown', listener, true);
      clearTimeout(pause.current);
    };
  }, []);
  return find;
}
