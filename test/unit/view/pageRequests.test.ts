import { expect, it, vi } from 'vitest';
import { Emitter } from '../../../extension/system/events';
import { PageRequests } from '../../../extension/view/pageRequests';
import { fakeSettings } from '../../support/fakes/ports';

it('lists History again when a session starts, but not when a subagent does', async () => {
  const [changed, onDidChange] = [new Emitter(), new Emitter().event];
  const list = vi.fn(() => Promise.resolve({ sessions: [], problems: [] }));
  const liveSessions = { all: [], onDidChange: changed.event };
  const requests = new PageRequests(
    {
      ...{ liveSessions, history: { list }, settings: fakeSettings(), keptHistory: { onDidChange } },
      store: { workspaces: [], onDidChange },
      notes: { all: new Map(), onDidChange },
      backup: { state: { kept: { count: 0 } }, onDidChange },
      reportError: (error) => expect.fail(String(error)),
    },
    () => undefined,
  );
  requests.handle({ type: 'showHistory', shown: true });
  await vi.waitFor(() => expect(requests.state.history.loading).toBe(false));
  for (const [session, listings] of [
    [{ id: 'a' }, 2],
    [{ id: 'b', isSubagent: true, parentId: 'a' }, 2],
    [{ id: 'c' }, 3],
  ]) {
    liveSessions.all.push(session);
    changed.fire();
    await new Promise(setImmediate);
    expect(list).toHaveBeenCalledTimes(listings);
  }
});
