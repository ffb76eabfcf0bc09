import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { kitNameOf } from '../../../extension/agents';
import { addMessage } from '../../../extension/messages/messageFile';
import { fixture, FIXTURES, uuid } from '../../support/builders';
import { until } from '../../support/until';
import { scene } from './scene';

/** A dispatch to `api`, as a window that then crashed has left it. */
async function leftBehind({ inInbox, age = 0 }) {
  const all = await scene();
  const { window, sessions, homeFolder } = all;
  const sent = {
    at: Date.now() - age,
    agent: 'claude',
    homeFolder,
    sessionId: sessions.get('api').id,
    inInbox,
  };
  const message = {
    id: 'abc',
    kind: 'dispatch',
    from: 'lead',
    to: 'api',
    toName: 'api',
    text: 'Work',
    createdAt: 0,
    state: 'sent',
    sent,
  };
  window.close();
  await window.messageFiles.update('shop', addMessage(message));
  const put = () =>
    writeFileSync(join(all.storage, 'kits', kitNameOf('api'), 'inbox', 'abc.txt'), 'dispatch_id: abc');
  const reaches = (next, expected) =>
    vi.waitFor(() => expect(next.messageFiles.get('shop').messages).toMatchObject([expected]), 15_000);
  return { ...all, put, reaches };
}

it('counts a task as delivered only once the transcript has it, however often it was posted', async () => {
  const { window, take, audit } = await scene();
  const newMessage = { id: 'abc', kind: 'dispatch', to: window.store.locate('api').terminal, text: 'Work' };
  await Promise.all([
    window.messageQueue.post('shop', newMessage),
    window.messageQueue.post('shop', newMessage),
  ]);
  const writeDown = await take('api', 'abc');
  await until(
    'the hand-over to be on record',
    () => window.messageFiles.get('shop').messages[0].sent.inInbox,
  );
  expect(window.messageFiles.get('shop').messages).toMatchObject([{ state: 'sent' }]);
  writeDown();
  await vi.waitFor(
    () => expect(audit().map(({ event }) => event)).toEqual(['dispatch', 'delivered']),
    15_000,
  );
});

it('sends a task that a crash kept from the inbox', async () => {
  const { openWindow, take, reaches } = await leftBehind({ inInbox: false });
  const next = await openWindow();
  (await take('api', 'abc'))();
  await reaches(next, { state: 'delivered' });
});

it('does not send again what arrived before the crash', async () => {
  const { openWindow, put, take, reaches, inbox } = await leftBehind({ inInbox: false });
  put();
  (await take('api', 'abc'))();
  await reaches(await openWindow(), { state: 'delivered' });
  expect(inbox('api')).toEqual([]);
});

it('owns up to a task that left the inbox and never showed', async () => {
  const { openWindow, reaches, inbox } = await leftBehind({ inInbox: true, age: 60_000 });
  await reaches(await openWindow(), { state: 'undelivered' });
  expect(inbox('api')).toEqual([]);
});

it('holds a task that the agent ignores, until the agent has been active again', async () => {
  const { openWindow, put, reaches, inbox, setStatus } = await leftBehind({ inInbox: true, age: 60_000 });
  put();
  const next = await openWindow();
  await reaches(next, { state: 'queued', reason: expect.stringContaining('hooks must be on') });
  expect(inbox('api')).toEqual([]);
  setStatus('api', 'idle');
  await reaches(next, { state: 'sent' });
});

it('sets a damaged ledger aside, and never writes a newer one', async () => {
  const { storage, window, setStatus } = await scene();
  setStatus('api', 'working');
  const post = (id) =>
    window.messageQueue.post('shop', {
      id,
      kind: 'dispatch',
      to: window.store.locate('api').terminal,
      text: 'Work',
    });
  const folder = join(storage, 'orch', 'shop');
  await post('one');
  writeFileSync(join(folder, 'messages.json'), '{"version":1,"mess');
  await post('two');
  expect(window.messageFiles.get('shop').messages.map(({ id }) => id)).toEqual(['one', 'two']);
  expect(readdirSync(folder).filter((name) => name.endsWith('.damaged'))).toHaveLength(1);

  writeFileSync(join(folder, 'messages.json'), '{"version":2}');
  await expect(post('three')).rejects.toThrow('newer');
  expect(readFileSync(join(folder, 'messages.json'), 'utf8')).toBe('{"version":2}');
});

it('opens the stored samples of a team whole', async () => {
  const { storage, window } = await scene();
  window.close();
  cpSync(join(FIXTURES, 'stored/v1-teams'), storage, { recursive: true });
  await Promise.all([window.store.reload(), window.messageFiles.reload(), window.proposals.files.reload()]);
  const sample = (name) => JSON.parse(fixture(`stored/v1-teams/${name}.json`));
  expect([
    window.store.get('shop'),
    window.messageFiles.get('shop'),
    window.proposals.files.get('shop'),
  ]).toEqual(['workspaces/shop', 'orch/shop/messages', 'orch/shop/proposal'].map(sample));
});

it('gives a reply to the conversation that it answers, and to no other', async () => {
  const { window, sessions, setStatus, take, inbox } = await scene();
  const { terminal } = window.store.locate('api');
  const reply = (id) => {
    const to = { ...terminal, session: { id: sessions.get('api').id, recorded: true } };
    return window.messageQueue.post('shop', { id, kind: 'reply', to, text: 'Yes, delete them' });
  };
  await reply('one');
  (await take('api', 'one'))();
  setStatus('api', 'working');
  await reply('two');
  await until('the first to arrive', () => window.messageFiles.get('shop').messages[0].state === 'delivered');
  sessions.set('api', { ...sessions.get('api'), id: uuid('b') });
  setStatus('api', 'idle');
  await vi.waitFor(
    () => expect(window.messageFiles.get('shop').messages[1].state).toBe('undelivered'),
    15_000,
  );
  expect(inbox('api')).toEqual([]);
});

it('wakes an orchestrator that is asleep when there is news of its team', async () => {
  const { window } = await scene();
  await window.proposals.tellOrchestrator('shop', 'Discarded');
  expect(window.wake).not.toHaveBeenCalled();
  await window.store.updateTerminal('lead', (lead) => ({ ...lead, asleep: true }));
  await window.proposals.tellOrchestrator('shop', 'Created');
  expect(window.wake.mock.calls).toEqual([['lead']]);
});
