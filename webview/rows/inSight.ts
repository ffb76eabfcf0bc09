import { type RefCallback, useCallback } from 'react';
import { MOST_IN_SIGHT } from '../../shared/changesPane';
import { send } from '../bridge';

/** Rows that fly past are not worth a reading of their transcripts. */
const SCROLL_PAUSE_MS = 100;

const sessionsOf = new WeakMap<Element, string>();
const inSight = new Set<Element>();
let pause: number | undefined;
let told = '';

const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) inSight.add(target);
    else inSight.delete(target);
  }
  tellSoon();
});

function tellSoon(): void {
  clearTimeout(pause);
  pause = window.setTimeout(() => {
    const sessions = [...new Set([...inSight].flatMap((row) => sessionsOf.get(row) ?? []))];
    if (sessions.join() === told) return;
    told = sessions.join();
    send({ type: 'showTallies', sessions: sessions.slice(0, MOST_IN_SIGHT) });
  }, SCROLL_PAUSE_MS);
}

/** The `ref` of a session's row. The host counts the edits of one that is not live only while it is in sight. */
export function useCountedInSight(session: string | undefined): RefCallback<Element> {
  return useCallback(
    (row) => {
      if (!row || session === undefined) return undefined;
      sessionsOf.set(row, session);
      observer.observe(row);
      return () => {
        observer.unobserve(row);
        if (inSight.delete(row)) tellSoon();
      };
    },
    [session],
  );
}
