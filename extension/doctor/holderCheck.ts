import { mkdtemp, rm } from 'node:fs/promises';
import * as l10n from '@vscode/l10n';
import { openHolders } from '../holder';
import { type Bench, type Check, expectSoon, Untried } from './check';

const CODE = 7;

/** Runs a program in a holder, in a data folder of its own so that no window adopts it. */
export function holderCheck({ dataFolder: real, bundleFolder, platform, processes }: Bench): Check {
  const holdersIn = (dataFolder: string): ReturnType<typeof openHolders> =>
    openHolders({ dataFolder, bundleFolder, platform, processes, reportError: () => undefined });
  return {
    id: 'holder',
    title: l10n.t('An agent can be kept alive'),
    async run() {
      const obstacle = await holdersIn(real).obstacle();
      if (obstacle !== undefined) throw new Untried(obstacle);
      // The bench's folder, and macOS's temporary one, leave too little room for a socket's name.
      const cwd = await mkdtemp('/tmp/ai-workspace-');
      try {
        const holders = holdersIn(cwd);
        await holders.start({
          terminalId: 'doctor',
          executable: '/bin/sh',
          args: ['-c', `test -t 0 && exit ${CODE}`],
          cwd,
          env: {},
        });
        await expectSoon(
          async () => (await holders.read()).ended[0]?.exit?.code === CODE,
          l10n.t('The program in the holder did not run on a terminal.'),
        );
      } finally {
        await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
      }
    },
  };
}
