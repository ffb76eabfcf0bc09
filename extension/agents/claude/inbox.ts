import { randomUUID } from 'node:crypto';
import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import { ensurePrivate, isFile, listFolder, writePrivate } from '../../system/files';
import { inAscii } from '../../system/json';
import { shortened } from '../../system/text';
import type { Address, Inbox } from '../extras';
import { takeBack } from '../takeBack';
import { withoutEnvelope } from '../typedText';
import { hookOf, IS_UNCONSTRAINED, type Script } from './hooks';

// Claude watches a bell file for us. When it changes, a hook takes a message and exits with 2, which wakes
// the model with the hook's stderr. No process waits in between, and a rename lets only one taker win.

/** Claude puts this before the message, in place of words about a failed hook. */
export const MESSAGE_LEAD = 'Message through AI Workspace:';

/** Claude hears the bell only once it has been still for half a second. */
const RING_AGAIN_MS = 3000;

/** Past 10,000 characters, Claude shows a file's name in place of a hook's words. */
const LONGEST_SHOWN = 4000;

/** A constrained PowerShell has only standard output, which Claude takes where there is no other, and only ASCII. */
const TAKE: Script = {
  posix: `cd "$CLAUDE_PLUGIN_ROOT/inbox" || exit 0
for message in *.txt; do
  mv "./$message" "taken.$$" 2>/dev/null || continue
  cat "taken.$$" >&2; rm "taken.$$"; exit 2
done; exit 0`,
  powershell: `$inbox = "$env:CLAUDE_PLUGIN_ROOT/inbox"; $taken = "$inbox/taken.$PID"
foreach ($message in Get-ChildItem -LiteralPath $inbox | Where-Object Name -like '*.txt') {
  try { Rename-Item -LiteralPath $message.FullName -NewName "taken.$PID" -ErrorAction Stop } catch { continue }
  if (${IS_UNCONSTRAINED}) {
    $bytes = [IO.File]::ReadAllBytes($taken); [Console]::OpenStandardError().Write($bytes, 0, $bytes.Length)
  } else {
    $text = Get-Content -LiteralPath $taken -Raw -Encoding UTF8
    -join $(foreach ($unit in [int[]][char[]]$text) { if ($unit -lt 127) { [char]$unit } else { '\\u{0:x4}' -f $unit } })
  }
  Remove-Item -LiteralPath $taken; exit 2
}; exit 0`,
};

/**
 * The terminal shows only a fixed summary of what wakes the model. But that passes this hook as a prompt, and
 * what the hook answers is shown below the summary, and is not given to the model.
 */
const SHOW = `prompt=$(cat); cd "$CLAUDE_PLUGIN_ROOT/inbox" 2>/dev/null || exit 0
for shown in *.shown; do
  case $prompt in *'${MESSAGE_LEAD}'*"\${shown%.shown}"*) cat "./$shown" 2>/dev/null; rm -f "./$shown"; break;; esac
done; exit 0`;
const SHOW_TIMEOUT_SECONDS = 2;

/** Every typed prompt waits for that hook, and PowerShell is too slow to start. */
const showsMessages = (platform: NodeJS.Platform): boolean => platform !== 'win32';

/** For a file in ASCII. */
const print = (name: string): Script => ({
  posix: `cat "$CLAUDE_PLUGIN_ROOT/inbox/${name}"`,
  powershell: `Get-Content -Raw -LiteralPath "$env:CLAUDE_PLUGIN_ROOT/inbox/${name}"`,
});

const bellOf = (extrasFolder: string): string => join(extrasFolder, 'inbox', 'bell');

/** Returns the hooks, by event, that make Claude take its messages. */
export async function installInbox(extrasFolder: string, platform: NodeJS.Platform): Promise<object> {
  const watchOn = async (hookEventName: string): Promise<object[]> => {
    const output = { hookSpecificOutput: { hookEventName, watchPaths: [bellOf(extrasFolder)] } };
    await ensurePrivate(
      join(extrasFolder, 'inbox', `${hookEventName}.json`),
      inAscii(JSON.stringify(output)),
    );
    return hookOf(print(`${hookEventName}.json`), platform);
  };
  await ensurePrivate(bellOf(extrasFolder), '');
  await clearUnshown(join(extrasFolder, 'inbox'));
  return {
    SessionStart: await watchOn('SessionStart'),
    // The answers to this event replace the list of watched files.
    CwdChanged: await watchOn('CwdChanged'),
    FileChanged: hookOf(TAKE, platform, {
      asyncRewake: true,
      rewakeMessage: MESSAGE_LEAD,
      rewakeSummary: 'Message through AI Workspace',
    }),
    ...(showsMessages(platform) && {
      UserPromptSubmit: [{ hooks: [{ type: 'command', command: SHOW, timeout: SHOW_TIMEOUT_SECONDS }] }],
    }),
  };
}

/** What is left of messages that an earlier process took and never showed. */
async function clearUnshown(inbox: string): Promise<void> {
  const names = await listFolder(inbox);
  for (const name of names.filter((each) => each.endsWith('.shown')))
    if (!names.includes(name.replace(/shown$/, 'txt'))) await rm(join(inbox, name), { force: true });
}

export function openInbox({ extrasFolder, platform }: Address): Inbox {
  const fileOf = (id: string): string => join(extrasFolder, 'inbox', `${id}.txt`);
  const shownFileOf = (id: string): string => join(extrasFolder, 'inbox', `${id}.shown`);
  const ring = (): Promise<void> => writeFile(bellOf(extrasFolder), randomUUID());
  return {
    async put(id, text) {
      const systemMessage = shortened(withoutEnvelope(text), LONGEST_SHOWN);
      if (showsMessages(platform))
        await writePrivate(shownFileOf(id), inAscii(JSON.stringify({ systemMessage })));
      await writePrivate(fileOf(id), text);
      await ring();
    },
    async remind(id) {
      const rungAt = (await unlessMissing(stat(bellOf(extrasFolder))))?.mtimeMs ?? 0;
      if (Math.abs(Date.now() - rungAt) > RING_AGAIN_MS && (await isFile(fileOf(id)))) await ring();
    },
    async withdraw(id) {
      const withdrawn = await takeBack(fileOf(id));
      if (withdrawn) await rm(shownFileOf(id), { force: true });
      return withdrawn;
    },
  };
}
