import type { DetailState } from '../../shared/detail';
import { splitHostId } from '../../shared/hosts';
import { type Draft, send } from '../bridge';
import { remember, usePage } from '../store';

export function setDraft(recipient: string, draft: Draft | undefined): void {
  const { [recipient]: replaced, ...others } = usePage.getState().drafts;
  remember({ drafts: draft?.text ? { ...others, [recipient]: draft } : others });
}

export function sendDraft(recipient: string): void {
  const { text = '', sentAs } = usePage.getState().drafts[recipient] ?? {};
  if (text.trim() === '' || sentAs !== undefined) return;
  const id = crypto.randomUUID();
  setDraft(recipient, { text, sentAs: id });
  send({
    type: 'reply',
    id,
    text,
    ...(splitHostId(recipient) ? { session: recipient } : { terminal: recipient }),
  });
}

/** A draft goes only once the host has it. Null is a host that has heard of none, as after a reload. */
export function settleDrafts(replied: DetailState['replied']): void {
  for (const [recipient, { text, sentAs }] of Object.entries(usePage.getState().drafts))
    if (sentAs !== undefined && (!replied || replied.id === sentAs))
      setDraft(recipient, replied?.taken ? undefined : { text });
}
