import { expect, it, onTestFinished, vi } from 'vitest';
import { Attention } from '../../../extension/attention/attention';
import { Emitter } from '../../../extension/system/events';
import { liveSession, scratchFolder } from '../../support/builders';

const REPLIED_AT = Date.now();

async function windowWith(sharedHome: string, loadedAt = 0): Promise<Attention> {
  const never = new Emitter().event;
  const sessions = [{ id: 'a', status: 'idle', reachable: true, subagents: [] }];
  const attention = new Attention({
    sharedHome,
    viewModel: { onDidChange: never, build: () => ({ sessions, workspaces: [] }) },
    liveSessions: { all: [liveSession('a', { loadedAt, lastReply: { at: REPLIED_AT, text: 'Shall we?' } })] },
    discovery: { all: [] },
    navigator: { find: () => undefined },
    messageFiles: { onDidChange: never, get: () => ({ messages: [] }) },
    gaze: { onDidChange: never },
    alerter: { isFocused: () => false, wants: () => false },
    reportError: vi.fn(),
  });
  onTestFinished(() => attention.dispose());
  await attention.rescan();
  return attention;
}

it('an idle agent whose reply asks something is unread with that reply, and not waiting', async () => {
  const attention = await windowWith(scratchFolder());
  expect(attention.build()).toMatchObject({ needs: [], marks: { a: { unread: 'Shall we?' } } });

  await attention.markRead('a');
  expect(attention.build().marks).toEqual({});
});

it('a resumed conversation is unread only if it was left unread', async () => {
  const home = scratchFolder();
  const resume = () => windowWith(home, REPLIED_AT + 1);
  expect((await resume()).build().marks).toEqual({});

  await windowWith(home);
  const restored = await resume();
  expect(restored.build().marks).toEqual({ a: { unread: 'Shall we?' } });

  await restored.markRead('a');
  expect((await resume()).build().marks).toEqual({});
});
