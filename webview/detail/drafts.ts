import type { DetailState } from '../../shared/detail';
import { splitHostId } from '../../shared/hosts';
import { type Draft, send } from '../bridge';
import { remember, usePage } from '../store';

/** These may still be on their way to the host. */
const sentSinceLoad = new Set<string>();

export function setDraft(recipient: string, draft: Draft | undefined): void {
  const { [recipient]: replaced, ...others } = usePage.getState().drafts;
  remember({ drafts: draft?.text ? { ...others, [recipient]: draft } : others });
}

export function sendDraft(recipient: string): void {
  const { text = '', sentAs } = usePage.getState().drafts[recipient] ?? {};
  if (text.trim() === '' || sentAs !== undefined) return;
  const id = crypto.randomUUID();
  sentSinceLoad.add(id);
  setDraft(recipient, { text, sentAs: id });
  send({
    type: 'reply',
    id,
    text,
    ...(splitHostId(recipient) ? { session: recipient } : { terminal: recipient }),
  });
}

/** A draft goes only once the host has it. One that it has never heard of, as after a reload, is given back. */
export function settleDrafts(replied: DetailState['replied']): void {
  for (const [recipient, { text, sentAs }] of Object.entries(usePage.getState().drafts)) {
    if (sentAs === undefined) continue;
    const fate = replied[sentAs] ?? (sentSinceLoad.has(sentAs) ? 'sending' : 'refused');
    if (fate !== 'sending') setDraft(recipient, fate === 'taken' ? undefined : { text });
  }
}
