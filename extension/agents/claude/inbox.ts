import { randomUUID } from 'node:crypto';
import { rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import { ensurePrivate, isFile, writePrivate } from '../../system/files';
import type { Address, Inbox } from '../extras';
import { hookOf, type Script } from './hooks';

// Claude watches a bell file for us. When it changes, a hook takes a message and exits with 2, which wakes
// the model with the hook's stderr. No process waits in between, and a rename lets only one taker win.

/** Claude puts this before the message, in place of words about a failed hook. */
export const MESSAGE_LEAD = 'Message through AI Workspace:';

/** Claude hears the bell only once it has been still for half a second. */
const RING_AGAIN_MS = 3000;

const TAKE: Script = {
  posix: `cd "$CLAUDE_PLUGIN_ROOT/inbox" || exit 0
for message in *.txt; do
  mv "./$message" "taken.$$" 2>/dev/null || continue
  cat "taken.$$" >&2; rm "taken.$$"; exit 2
done; exit 0`,
  powershell: `$inbox = "$env:CLAUDE_PLUGIN_ROOT/inbox"; $taken = "$inbox/taken.$PID"
foreach ($message in [IO.Directory]::GetFiles($inbox) -like '*.txt') {
  try { [IO.File]::Move($message, $taken) } catch { continue }
  $bytes = [IO.File]::ReadAllBytes($taken); [IO.File]::Delete($taken)
  [Console]::OpenStandardError().Write($bytes, 0, $bytes.Length); exit 2
}; exit 0`,
};

const print = (name: string): Script => ({
  posix: `cat "$CLAUDE_PLUGIN_ROOT/inbox/${name}"`,
  powershell:
    `$bytes = [IO.File]::ReadAllBytes("$env:CLAUDE_PLUGIN_ROOT/inbox/${name}"); ` +
    '[Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)',
});

const bellOf = (extrasFolder: string): string => join(extrasFolder, 'inbox', 'bell');

/** Returns the hooks, by event, that make Claude take its messages. */
export async function installInbox(extrasFolder: string, platform: NodeJS.Platform): Promise<object> {
  const watchOn = async (hookEventName: string): Promise<object[]> => {
    const output = { hookSpecificOutput: { hookEventName, watchPaths: [bellOf(extrasFolder)] } };
    await ensurePrivate(join(extrasFolder, 'inbox', `${hookEventName}.json`), JSON.stringify(output));
    return hookOf(print(`${hookEventName}.json`), platform);
  };
  await ensurePrivate(bellOf(extrasFolder), '');
  return {
    SessionStart: await watchOn('SessionStart'),
    // The answers to this event replace the list of watched files.
    CwdChanged: await watchOn('CwdChanged'),
    FileChanged: hookOf(TAKE, platform, {
      asyncRewake: true,
      rewakeMessage: MESSAGE_LEAD,
      rewakeSummary: 'Message through AI Workspace',
    }),
  };
}

export function openInbox({ extrasFolder }: Address): Inbox {
  const fileOf = (id: string): string => join(extrasFolder, 'inbox', `${id}.txt`);
  const ring = (): Promise<void> => writeFile(bellOf(extrasFolder), randomUUID());
  return {
    async put(id, text) {
      await writePrivate(fileOf(id), text);
      await ring();
    },
    async remind(id) {
      const rungAt = (await unlessMissing(stat(bellOf(extrasFolder))))?.mtimeMs ?? 0;
      if (Math.abs(Date.now() - rungAt) > RING_AGAIN_MS && (await isFile(fileOf(id)))) await ring();
    },
    async withdraw(id) {
      const aside = `${fileOf(id)}.withdrawn`;
      const withdrawn = await unlessMissing(rename(fileOf(id), aside).then(() => true));
      await rm(aside, { force: true });
      return withdrawn ?? false;
    },
  };
}
