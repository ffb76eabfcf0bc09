import { type HTMLAttributes, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { send } from '../bridge';

export const PREVIEW_ID = 'preview';
/** Long enough that a pointer on its way elsewhere opens nothing. */
const OPEN_DELAY_MS = 400;

interface Subject {
  readonly session: string;
  /** The row's title in full, then whatever else the row has no room for. */
  readonly caption: readonly (string | undefined)[];
}

export const usePreviewed = create<{ shown?: Subject & { readonly anchor: HTMLElement } }>(() => ({}));

let pending: { readonly anchor: HTMLElement; readonly timer: number } | undefined;

function openSoon(anchor: HTMLElement, subject: Subject): void {
  closePreview();
  const timer = window.setTimeout(() => {
    usePreviewed.setState({ shown: { ...subject, anchor } });
    send({ type: 'preview', session: subject.session });
  }, OPEN_DELAY_MS);
  pending = { anchor, timer };
}

export function closePreview(): void {
  window.clearTimeout(pending?.timer);
  pending = undefined;
  if (!usePreviewed.getState().shown) return;
  usePreviewed.setState({ shown: undefined });
  send({ type: 'preview' });
}

/** The props that make a row show its session's last messages, under the pointer or the keyboard's focus. */
export function usePreviewTrigger(
  session: string | undefined,
  caption: Subject['caption'],
): HTMLAttributes<HTMLElement> {
  const anchor = useRef<HTMLElement>(undefined);
  const closeOwn = (): void => {
    if (pending?.anchor === anchor.current) closePreview();
  };
  // A row that goes away, or now shows another session, gets no event to say so.
  useEffect(() => closeOwn, [session]);
  if (session === undefined) return {};

  const open = (element: HTMLElement): void => openSoon((anchor.current = element), { session, caption });
  return {
    onMouseEnter: ({ currentTarget }) => open(currentTarget),
    onMouseLeave: closeOwn,
    onFocus: ({ currentTarget, target }) => {
      if (target.matches('[data-stop]:focus-visible')) open(currentTarget);
    },
    onBlur: closeOwn,
    onPointerDown: closePreview,
    onContextMenu: closePreview,
  };
}
