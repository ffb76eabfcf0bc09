import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { thisMachine } from '../../system/thisMachine';
import { LISTENER_FILE, type RelayFile, relayFile } from '../relayFiles';

// The PermissionRequest hook, a program of its own. It prints the user's answer, and otherwise nothing.
// It starts at every prompt, so it loads no library.

/** Longer than a reload takes. */
const LISTENER_GONE_MS = 60_000;
const LOOK_EVERY_MS = 100;

async function relay(folder: string): Promise<void> {
  const request = JSON.parse(await text(process.stdin)) as object;
  const isHeard = (): boolean =>
    Date.now() - (statSync(join(folder, LISTENER_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0) <
    LISTENER_GONE_MS;
  // Claude shows no prompt until the hook has ended, if it is a subagent's or there is no terminal interface.
  const wouldDelay = 'agent_id' in request || (process.env.CLAUDE_CODE_ENTRYPOINT ?? 'cli') !== 'cli';
  if (wouldDelay || !isHeard()) return;

  const id = `${Math.round(performance.timeOrigin)}-${process.pid}`;
  const file = (kind: RelayFile): string => relayFile(folder, id, kind);
  process.once('SIGTERM', () => process.exit());
  process.once('exit', () => {
    for (const kind of ['request', 'taken'] as const) rmSync(file(kind), { force: true });
  });
  writeFileSync(`${file('request')}.part`, JSON.stringify({ ...request, hookOrigin: thisMachine() }), {
    mode: 0o600,
  });
  renameSync(`${file('request')}.part`, file('request'));

  let missedLooks = 0;
  while (existsSync(file('request')) || existsSync(file('taken'))) {
    if (existsSync(file('answer'))) {
      process.stdout.write(readFileSync(file('answer')));
      rmSync(file('answer'));
      return;
    }
    // It throws once Claude has been killed.
    process.kill(Number(process.env.CLAUDE_PID ?? process.ppid), 0);
    // Counted, since after the machine has slept the windows need a moment to be heard again.
    missedLooks = isHeard() ? 0 : missedLooks + 1;
    if (missedLooks * LOOK_EVERY_MS > LISTENER_GONE_MS / 4) return;
    await delay(LOOK_EVERY_MS);
  }
}

// Whatever goes wrong, the prompt in the terminal is still there.
relay(process.argv[2] ?? '').catch(() => undefined);
