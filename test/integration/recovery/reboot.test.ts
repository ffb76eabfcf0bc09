import { expect, test, vi } from 'vitest';
import { examineStop } from '../../../extension/snapshots/recovery/examineStop';
import { bootId } from '../../../extension/system/thisMachine';
import { agentTerminal, presence, presentTerminal, scratchFolder } from '../../support/builders';

test.each([
  ['this boot, though the clock has stepped past it', bootId(), ['api']],
  ['an earlier boot', 'before', []],
])('a shell that seems alive survives if its window was of %s', async (_, id, survivors) => {
  const shell = { pid: 1, start: 5 };
  const dead = presence('dead', {
    bootId: id,
    updatedAt: 1000,
    terminals: [presentTerminal('api', { shell })],
  });
  const stop = await examineStop(
    [dead],
    {},
    {
      ...{ dataFolder: scratchFolder(), editorId: 'code', platform: 'linux', otherWindows: { all: [] } },
      store: { locate: () => ({ terminal: agentTerminal('api') }) },
      presence: { describe: () => ({ terminals: [] }) },
      liveSessions: { refresh: vi.fn(), running: [] },
      heldAgents: { accountedFor: async () => [], heldElsewhere: async () => [] },
      processes: { find: async () => shell },
    },
  );
  expect(stop.survivors.map((each) => each.id)).toEqual(survivors);
});
