import { expect, test } from 'vitest';
import { FlagSigner } from '../../../extension/snapshots/flagSigner';
import { Recorder } from '../../../extension/snapshots/recovery/recorder';
import { scratchFolder, uuid } from '../../support/builders';

test.for([
  ['keeps its flags as it ends', 5, ['--model=opus']],
  ['has none once it is started again without any', 6, []],
] as const)('a recorded agent %s', async ([, loadedAt, flags]) => {
  const session = {
    id: uuid('a'),
    home: { agent: 'claude', folder: '/home/dev/.claude' },
    homeFolder: '/home/dev/.claude',
    host: 'terminal',
    owner: { kind: 'interactive', pid: 7 },
    cwd: '/home/dev/shop',
    loadedAt: 5,
    updatedAt: 5,
  };
  let words = ['claude', '--model=opus'];
  const recorder = new Recorder({
    liveSessions: { all: [session] },
    agentStates: { ofSession: () => undefined },
    processes: { commandLine: async () => words, environment: async () => undefined },
    flagSigner: () => FlagSigner.open(scratchFolder()),
    userHome: '/home/dev',
  });
  expect(await recorder.liveSessions()).toMatchObject([{ row: { flags: ['--model=opus'] } }]);
  words = [];
  Object.assign(session, { title: 'Its last words', loadedAt });
  expect(await recorder.liveSessions()).toMatchObject([{ row: { flags } }]);
});
