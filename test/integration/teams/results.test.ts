import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { addMessage, changeMessage } from '../../../extension/messages/messageFile';
import { until } from '../../support/until';
import { scene } from './scene';

/** `api` has a task, and `lead` is in the turn that gave it. */
async function dispatched() {
  const all = await scene();
  const { connect, take, setStatus, inbox, store, inboxOf, messageQueue, messages } = all;
  await setStatus('lead', 'working');
  const [lead, api] = await Promise.all([connect('lead'), connect('api')]);
  const { dispatch_id: id } = await lead('dispatch', { agent: 'api', task: 'One' });
  (await take('api', id))();
  const report = (summary = 'Built', outcome = 'succeeded') =>
    api('report_done', { dispatch_id: id, outcome, summary, files: ['a.ts'] });
  const nextMessage = async () => {
    const file = await vi.waitUntil(() => inbox('lead')[0], 15_000);
    const text = readFileSync(join(inboxOf('lead'), file), 'utf8');
    const messageId = file.replace('.txt', '');
    return { text, messageId, writeDown: await take('lead', messageId) };
  };
  /** Messages go in order, so once this one has come, no result is still on its way. */
  const expectNoMore = async () => {
    await setStatus('lead', 'idle');
    await messageQueue.post('shop', { kind: 'note', to: store.locate('lead').terminal, text: 'The end' });
    expect((await nextMessage()).text).toContain('The end');
    expect(messages().at(-1).text).toBe('The end');
  };
  return { ...all, lead, id, report, nextMessage, expectNoMore };
}

it('sends a result that came after the wait had ended, once, and says so to a later wait', async () => {
  const { lead, id, report, setStatus, nextMessage, expectNoMore } = await dispatched();
  expect((await lead('wait')).dispatches).toMatchObject([{ state: 'idle_without_report' }]);
  await setStatus('lead', 'idle');
  await report();
  const { text, writeDown } = await nextMessage();
  expect(text).toMatch(new RegExp(`${id}.*api.*succeeded.*Built.*a\\.ts`));
  writeDown();
  await report();
  await setStatus('lead', 'working');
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
  const { lead, report, setStatus, expectNoMore, messages } = await dispatched();
  await report();
  await setStatus('lead', 'idle');
  await until('the message to be queued', () => messages()[1]);
  await setStatus('lead', 'working');
  expect((await lead('wait')).dispatches).toMatchObject([{ summary: 'Built' }]);
  await expectNoMore();
});

it('keeps a result through a crash and any number of later messages', async () => {
  const { window, openWindow, report, setStatus, nextMessage, expectNoMore, messageFiles, messages } =
    await dispatched();
  await report();
  await window.shutDown();
  const [task] = messages();
  const later = (n) => addMessage({ ...task, id: `later${n}`, unheard: undefined });
  await messageFiles.update('shop', (file) =>
    Array.from({ length: 50 }, (_, n) => later(n)).reduce((each, add) => add(each), file),
  );
  await openWindow();
  await setStatus('lead', 'idle');
  const { text, writeDown } = await nextMessage();
  expect(text).toContain('Built');
  writeDown();
  await expectNoMore();
});

it('sends a result again that a crash took between the inbox and the transcript', async () => {
  const { window, openWindow, report, setStatus, nextMessage, agents, messageFiles, messages } =
    await dispatched();
  await setStatus('lead', 'idle');
  await report();
  const { messageId } = await nextMessage();
  const { sent } = await until('the hand-over', () =>
    messages().find(({ id, sent }) => id === messageId && sent.inInbox),
  );
  await window.shutDown();
  await messageFiles.update('shop', changeMessage(messageId, 'sent', { sent: { ...sent, at: 0 } }));
  agents.lead.register({ statusUpdatedAt: 0 });
  await openWindow();
  expect((await nextMessage()).text).toContain('Built');
});

it('gives no result to a wait whose turn was interrupted', async () => {
  const { lead, report, setStatus, nextMessage } = await dispatched();
  await setStatus('api', 'working');
  const waiting = lead('wait');
  await lead('list_agents');
  await setStatus('lead', 'idle');
  await report();
  expect(JSON.stringify(await waiting)).not.toContain('Built');
  expect((await nextMessage()).text).toContain('Built');
});

it('sends the result that follows a blocked one, and wakes the orchestrator for it', async () => {
  const { window, lead, report, setStatus, nextMessage, putToSleep, launchesOf } = await dispatched();
  await report('No key', 'blocked');
  expect((await lead('wait')).dispatches).toMatchObject([{ summary: 'No key' }]);
  await setStatus('lead', 'idle');
  const woken = await putToSleep('lead');
  await report();
  await woken();
  expect([launchesOf('lead'), window.tabs.ever.length]).toEqual([2, 6]);
  expect((await nextMessage()).text).toContain('Built');
});

it('keeps a result from an orchestrator that was cut off until it has gone on', async () => {
  const { report, setStatus, nextMessage, messageFiles, messages } = await dispatched();
  await report();
  const [task] = messages();
  await setStatus('lead', 'interrupted');
  // Each round goes through both teams. Once two have served the other, one has passed this one over.
  for (let round = 0; round < 2; round++) {
    await messageFiles.update('blog', (file) => ({ ...file, messages: [{ ...task, to: 'writer' }] }));
    await until("the other team's result to be sent", () => messages('blog')[0].noteId);
  }
  expect(messages()).toMatchObject([{ unheard: true }]);
  await setStatus('lead', 'idle');
  expect((await nextMessage()).text).toContain('Built');
});

it('says that the turn of a worker was cut off', async () => {
  const { lead, setStatus } = await dispatched();
  await setStatus('api', 'interrupted');
  expect((await lead('wait')).dispatches).toMatchObject([
    { state: 'idle_without_report', detail: expect.stringContaining('cut off') },
  ]);
});

async function withQueuedResult() {
  const all = await dispatched();
  await all.report();
  await all.setStatus('lead', 'idle');
  const note = await until('the message to be queued', () => all.messages()[1]);
  await all.setStatus('lead', 'working');
  return { ...all, note };
}

it('gives a queued result to the agent that takes over as orchestrator', async () => {
  const { setStatus, store, messages } = await withQueuedResult();
  await store.updateTerminal('lead', (terminal) => ({ ...terminal, roleId: 'hand' }));
  await store.updateTerminal('ui', (terminal) => ({ ...terminal, roleId: 'boss' }));
  await setStatus('ui', 'idle');
  const notes = () => messages().filter(({ text }) => text.includes('Built'));
  await vi.waitUntil(() => notes().length > 1, 4000);
  expect(notes()).toMatchObject([{ to: 'lead', state: 'cancelled' }, { to: 'ui' }]);
});

it('keeps a result whose message was cancelled for a wait, and does not send it again', async () => {
  const { note, expectNoMore, messageFiles, messages } = await withQueuedResult();
  await messageFiles.update('shop', changeMessage(note.id, 'queued', { state: 'cancelled' }));
  const [task] = messages();
  const later = (n) => addMessage({ ...task, id: `later${n}`, noteId: undefined, result: undefined });
  await messageFiles.update('shop', (file) =>
    Array.from({ length: 50 }, (_, n) => later(n)).reduce((each, add) => add(each), file),
  );
  await expectNoMore();
  expect(messages().slice(0, 2)).toMatchObject([task, { id: note.id }]);
});
