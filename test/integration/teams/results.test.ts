import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { kitNameOf } from '../../../extension/agents';
import { addMessage, changeMessage } from '../../../extension/messages/messageFile';
import { until } from '../../support/until';
import { scene } from './scene';

/** `api` has a task, and `lead` is in the turn that gave it. */
async function dispatched() {
  const all = await scene();
  const { connect, take, setStatus, inbox, storage } = all;
  setStatus('lead', 'working');
  const [lead, api] = await Promise.all([connect('lead'), connect('api')]);
  const { dispatch_id: id } = await lead('dispatch', { agent: 'api', task: 'One' });
  (await take('api', id))();
  const report = (summary = 'Built', outcome = 'succeeded') =>
    api('report_done', { dispatch_id: id, outcome, summary, files: ['a.ts'] });
  const nextMessage = async () => {
    const file = await vi.waitUntil(() => inbox('lead')[0], 15_000);
    const text = readFileSync(join(storage, 'kits', kitNameOf('lead'), 'inbox', file), 'utf8');
    const messageId = file.replace('.txt', '');
    return { text, messageId, writeDown: await take('lead', messageId) };
  };
  /** Messages go in order, so once this one has come, no result is still on its way. */
  const expectNoMore = async (window = all.window) => {
    setStatus('lead', 'idle');
    await window.proposals.tellOrchestrator('shop', 'The end');
    expect((await nextMessage()).text).toContain('The end');
    expect(window.messageFiles.get('shop').messages.at(-1).text).toBe('The end');
  };
  return { ...all, lead, id, report, nextMessage, expectNoMore };
}

it('sends a result that came after the wait had ended, once, and says so to a later wait', async () => {
  const { lead, id, report, setStatus, nextMessage, expectNoMore } = await dispatched();
  expect((await lead('wait')).dispatches).toMatchObject([{ state: 'idle_without_report' }]);
  setStatus('lead', 'idle');
  await report();
  const { text, writeDown } = await nextMessage();
  expect(text).toMatch(new RegExp(`${id}.*api.*succeeded.*Built.*a\\.ts`));
  writeDown();
  await report();
  setStatus('lead', 'working');
  const [row] = (await lead('wait', { dispatch_ids: [id] })).dispatches;
  expect(row).toMatchObject({
    state: 'done',
    outcome: 'succeeded',
    detail: expect.stringContaining('message'),
  });
  expect(row).toHaveProperty('summary');
  await expectNoMore();
});

it('sends no result that a wait has returned, though its message was queued', async () => {
  const { window, lead, report, setStatus, expectNoMore } = await dispatched();
  await report();
  setStatus('lead', 'idle');
  await until('the message to be queued', () => window.messageFiles.get('shop').messages[1]);
  setStatus('lead', 'working');
  expect((await lead('wait')).dispatches).toMatchObject([{ summary: 'Built' }]);
  await expectNoMore();
});

it('keeps a result through a crash and any number of later messages', async () => {
  const { window, openWindow, report, setStatus, nextMessage, expectNoMore } = await dispatched();
  await report();
  window.close();
  const [task] = window.messageFiles.get('shop').messages;
  const later = (n) => addMessage({ ...task, id: `later${n}`, unheard: undefined });
  await window.messageFiles.update('shop', (file) =>
    Array.from({ length: 50 }, (_, n) => later(n)).reduce((each, add) => add(each), file),
  );
  const next = await openWindow();
  setStatus('lead', 'idle');
  const { text, writeDown } = await nextMessage();
  expect(text).toContain('Built');
  writeDown();
  await expectNoMore(next);
});

it('sends a result again that a crash took between the inbox and the transcript', async () => {
  const { window, openWindow, report, setStatus, statuses, nextMessage } = await dispatched();
  setStatus('lead', 'idle');
  await report();
  const { messageId } = await nextMessage();
  const { sent } = await until('the hand-over', () =>
    window.messageFiles.get('shop').messages.find(({ id, sent }) => id === messageId && sent.inInbox),
  );
  window.close();
  await window.messageFiles.update('shop', changeMessage(messageId, 'sent', { sent: { ...sent, at: 0 } }));
  statuses.set('lead', { status: 'idle', since: 0 });
  await openWindow();
  expect((await nextMessage()).text).toContain('Built');
});

it('gives no result to a wait whose turn was interrupted', async () => {
  const { lead, report, setStatus, nextMessage } = await dispatched();
  setStatus('api', 'working');
  const waiting = lead('wait');
  await lead('list_agents');
  setStatus('lead', 'idle');
  await report();
  expect(JSON.stringify(await waiting)).not.toContain('Built');
  expect((await nextMessage()).text).toContain('Built');
});

it('sends the result that follows a blocked one, and wakes the orchestrator for it', async () => {
  const { window, lead, report, setStatus, nextMessage } = await dispatched();
  await report('No key', 'blocked');
  expect((await lead('wait')).dispatches).toMatchObject([{ summary: 'No key' }]);
  await window.store.updateTerminal('lead', (terminal) => ({ ...terminal, asleep: true }));
  await report();
  expect(window.wake.mock.calls).toEqual([['lead']]);
  setStatus('lead', 'idle');
  expect((await nextMessage()).text).toContain('Built');
});

it('keeps a result from an orchestrator that was cut off until it has gone on', async () => {
  const { window, report, setStatus, nextMessage } = await dispatched();
  await report();
  setStatus('lead', 'interrupted');
  await window.rescan();
  expect(window.messageFiles.get('shop').messages).toMatchObject([{ unheard: true }]);
  setStatus('lead', 'idle');
  expect((await nextMessage()).text).toContain('Built');
});

it('says that the turn of a worker was cut off', async () => {
  const { lead, setStatus } = await dispatched();
  setStatus('api', 'interrupted');
  expect((await lead('wait')).dispatches).toMatchObject([
    { state: 'idle_without_report', detail: expect.stringContaining('cut off') },
  ]);
});

async function withQueuedResult() {
  const all = await dispatched();
  await all.report();
  all.setStatus('lead', 'idle');
  const note = await until('the message to be queued', () => all.window.messageFiles.get('shop').messages[1]);
  all.setStatus('lead', 'working');
  return { ...all, note };
}

it('gives a queued result to the agent that takes over as orchestrator', async () => {
  const { window, setStatus } = await withQueuedResult();
  await window.store.updateTerminal('lead', (terminal) => ({ ...terminal, roleId: 'hand' }));
  await window.store.updateTerminal('ui', (terminal) => ({ ...terminal, roleId: 'boss' }));
  setStatus('ui', 'idle');
  const notes = () => window.messageFiles.get('shop').messages.filter(({ text }) => text.includes('Built'));
  await vi.waitUntil(() => notes().length > 1, 4000);
  expect(notes()).toMatchObject([{ to: 'lead', state: 'cancelled' }, { to: 'ui' }]);
});

it('keeps a result whose message was cancelled for a wait, and does not send it again', async () => {
  const { window, note, expectNoMore } = await withQueuedResult();
  await window.messageFiles.update('shop', changeMessage(note.id, 'queued', { state: 'cancelled' }));
  const [task] = window.messageFiles.get('shop').messages;
  const later = (n) => addMessage({ ...task, id: `later${n}`, noteId: undefined, result: undefined });
  await window.messageFiles.update('shop', (file) =>
    Array.from({ length: 50 }, (_, n) => later(n)).reduce((each, add) => add(each), file),
  );
  await expectNoMore();
  expect(window.messageFiles.get('shop').messages.slice(0, 2)).toMatchObject([task, { id: note.id }]);
});
