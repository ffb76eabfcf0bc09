import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { connectToDaemon, readStatus } from './daemon';

const TIMEOUT_MS = 5000;
const CHECK_MS = 100;

const Turns = z.object({ data: z.array(z.object({ id: z.string(), status: z.string() })) });

/** Does what Esc does in a client. A client that is closed leaves its turn running in the daemon. */
export async function interrupt(homeFolder: string, threadId: string): Promise<void> {
  const ignore = (): void => undefined;
  const daemon = await connectToDaemon(homeFolder, { onNotice: ignore, onClose: ignore }, TIMEOUT_MS);
  try {
    const deadline = Date.now() + TIMEOUT_MS;
    let asked: string | undefined;
    while ((await readStatus(daemon, threadId)).type === 'active') {
      if (Date.now() > deadline) throw new Error(l10n.t("Codex's daemon has not stopped the turn."));
      const [turn] = (await daemon.call('thread/turns/list', { threadId, limit: 1 }, Turns)).data;
      // It refuses if the turn has just ended, which the next reading shows.
      if (turn?.status === 'inProgress' && turn.id !== asked)
        await daemon
          .call('turn/interrupt', { threadId, turnId: (asked = turn.id) }, z.unknown())
          .catch(ignore);
      await delay(CHECK_MS);
    }
    // Commands that outlived their call. Older versions cannot be asked.
    await daemon.call('thread/backgroundTerminals/clean', { threadId }, z.unknown()).catch(ignore);
  } finally {
    daemon.close();
  }
}
