import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { addMessage, isOpen } from '../../../extension/messages/messageFile';
import { Proposals } from '../../../extension/teams/proposals';
import { agentTerminal, fixture, FIXTURES, scratchFolder, uuid } from '../../support/builders';
import { until } from '../../support/until';
import { storageWith } from '../workspaces/storage';
import { mailboxIn, scene } from './scene';

/** A dispatch to `api`, as a window that then crashed has left it. */
async function leftBehind({ inInbox, age = 0 }) {
  const all = await scene();
  const { window, homeFolder, agents, inboxOf, messageFiles, messages } = all;
  const sent = {
    at: Date.now() - age,
    agent: 'claude',
    homeFolder,
    sessionId: agents.api.id,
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
  await window.shutDown();
  await messageFiles.update('shop', addMessage(message));
  const put = () => writeFileSync(join(inboxOf('api'), 'abc.txt'), 'dispatch_id: abc');
  const reaches = (expected) => vi.waitFor(() => expect(messages()).toMatchObject([expected]), 15_000);
  return { ...all, put, reaches };
}

it('counts a task as delivered only once the transcript has it, however often it was posted', async () => {
  const { take, audit, store, messageQueue, messages } = await scene();
  const newMessage = { id: 'abc', kind: 'dispatch', to: store.locate('api').terminal, text: 'Work' };
  await Promise.all([messageQueue.post('shop', newMessage), messageQueue.post('shop', newMessage)]);
  const writeDown = await take('api', 'abc');
  await until('the hand-over to be on record', () => messages()[0].sent.inInbox);
  expect(messages()).toMatchObject([{ state: 'sent' }]);
  writeDown();
  await vi.waitFor(
    () => expect(audit().map(({ event }) => event)).toEqual(['dispatch', 'delivered']),
    15_000,
  );
});

it('sends a task that a crash kept from the inbox', async () => {
  const { openWindow, take, reaches } = await leftBehind({ inInbox: false });
  await openWindow();
  (await take('api', 'abc'))();
  await reaches({ state: 'delivered' });
});

it('does not send again what arrived before the crash', async () => {
  const { openWindow, put, take, reaches, inbox } = await leftBehind({ inInbox: false });
  put();
  (await take('api', 'abc'))();
  await openWindow();
  await reaches({ state: 'delivered' });
  expect(inbox('api')).toEqual([]);
});

it('owns up to a task that left the inbox and never showed', async () => {
  const { openWindow, reaches, inbox } = await leftBehind({ inInbox: true, age: 60_000 });
  await openWindow();
  await reaches({ state: 'undelivered' });
  expect(inbox('api')).toEqual([]);
});

it('holds a task that the agent ignores, until the agent has been active again', async () => {
  const { openWindow, put, reaches, inbox, setStatus } = await leftBehind({ inInbox: true, age: 60_000 });
  put();
  await openWindow();
  await reaches({ state: 'queued', reason: expect.stringContaining('hooks must be on') });
  expect(inbox('api')).toEqual([]);
  await setStatus('api', 'idle');
  await reaches({ state: 'sent' });
});

it('sets a damaged ledger aside, and never writes a newer one', async () => {
  const dataFolder = scratchFolder();
  const { messageQueue, messages } = mailboxIn(dataFolder);
  const post = (id) =>
    messageQueue.post('shop', {
      id,
      kind: 'dispatch',
      to: agentTerminal('api'),
      text: 'Work',
    });
  const folder = join(dataFolder, 'orch', 'shop');
  await post('one');
  writeFileSync(join(folder, 'messages.json'), '{"version":1,"mess');
  await post('two');
  expect(messages().map(({ id }) => id)).toEqual(['one', 'two']);
  expect(readdirSync(folder).filter((name) => name.endsWith('.damaged'))).toHaveLength(1);

  writeFileSync(join(folder, 'messages.json'), '{"version":2}');
  await expect(post('three')).rejects.toThrow('newer');
  expect(readFileSync(join(folder, 'messages.json'), 'utf8')).toBe('{"version":2}');
});

it('opens the stored samples of a team whole', async () => {
  const { folder: dataFolder, open } = await storageWith();
  cpSync(join(FIXTURES, 'stored/v1-teams'), dataFolder, { recursive: true });
  const { store, reportError } = await open();
  const proposals = new Proposals({ dataFolder, store, reportError });
  onTestFinished(() => proposals.dispose());
  await proposals.files.reload();
  const sample = (name) => JSON.parse(fixture(`stored/v1-teams/${name}.json`));
  expect([
    store.get('shop'),
    await mailboxIn(dataFolder).messageFiles.read('shop'),
    proposals.files.get('shop'),
  ]).toEqual(['workspaces/shop', 'orch/shop/messages', 'orch/shop/proposal'].map(sample));
});

it('gives a reply to the conversation that it answers, and to no other', async () => {
  const { setStatus, take, inbox, store, agents, messageQueue, messages } = await scene();
  const { terminal } = store.locate('api');
  const reply = (id) => {
    const to = { ...terminal, session: { id: agents.api.id, recorded: true } };
    return messageQueue.post('shop', { id, kind: 'reply', to, text: 'Yes, delete them' });
  };
  await reply('one');
  (await take('api', 'one'))();
  await setStatus('api', 'working');
  await reply('two');
  await until('the first to arrive', () => messages()[0].state === 'delivered');
  agents.api.register({ sessionId: uuid('b') });
  await setStatus('api', 'idle');
  await vi.waitFor(() => expect(messages()[1].state).toBe('undelivered'), 15_000);
  expect(inbox('api')).toEqual([]);
});

it('wakes an orchestrator that is asleep when there is news of its team', async () => {
  const { window, dataFolder, store, putToSleep, launchesOf, take, messageQueue, messages } = await scene();
  const proposals = new Proposals({ dataFolder, store, messageQueue, reportError: expect.unreachable });
  onTestFinished(() => proposals.dispose());
  await proposals.tellOrchestrator('shop', 'Discarded');
  (await take('lead', messages()[0].id))();
  await until('the note to arrive', () => !isOpen(messages()[0]));
  expect(launchesOf('lead')).toBe(1);

  const woken = await putToSleep('lead');
  await proposals.tellOrchestrator('shop', 'Created');
  await woken();
  await take('lead', messages()[1].id);
  expect([launchesOf('lead'), window.tabs.ever.length]).toEqual([2, 6]);
});
