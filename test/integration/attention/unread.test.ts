import { expect, it, onTestFinished } from 'vitest';
import { Attention } from '../../../extension/attention/attention';
import { Dismissals } from '../../../extension/sessions/dismissals';
import { Emitter } from '../../../extension/system/events';
import { runningSession, scratchFolder } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';
import { derive, inTab } from '../../support/states';

const REPLIED_AT = Date.now();

async function windowWith(dataFolder: string, loadedAt = 0) {
  const never = new Emitter().event;
  const sessions = [runningSession('a', { loadedAt, lastReply: { at: REPLIED_AT, text: 'Shall we?' } })];
  const current = derive({ sessions, open: [inTab('t')] });
  const state = current.bySession.get('a');
  const attention = new Attention({
    ...fakePorts({}),
    dataFolder,
    agentStates: { onDidChange: never, current },
    liveSessions: { running: sessions },
    dismissals: new Dismissals(),
    quotas: { accounts: [] },
    messageFiles: { onDidChange: never },
    hosts: { onDidChange: never, all: [] },
    navigator: { tabOf: () => undefined },
  });
  onTestFinished(() => attention.dispose());
  await attention.rescan();
  return {
    waiting: attention.waiting,
    unread: () => attention.unreadOf(state),
    markRead: () => attention.markRead(state),
  };
}

it('an idle agent whose reply asks something is unread with that reply, and not waiting', async () => {
  const attention = await windowWith(scratchFolder());
  expect([attention.waiting, attention.unread()]).toEqual([[], 'Shall we?']);
  await attention.markRead();
  expect(attention.unread()).toBeUndefined();
});

it('a resumed conversation is unread only if it was left unread', async () => {
  const home = scratchFolder();
  const resume = () => windowWith(home, REPLIED_AT + 1);
  expect((await resume()).unread()).toBeUndefined();

  await windowWith(home);
  const restored = await resume();
  expect(restored.unread()).toBe('Shall we?');

  await restored.markRead();
  expect((await resume()).unread()).toBeUndefined();
});
