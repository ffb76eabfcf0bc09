import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readText, writePrivate } from '../../../system/files';
import { formatJson, tryParseJson } from '../../../system/json';
import { findProject } from '../../../system/projects';
import { AS_NODE } from '../../../system/runtime';
import { commandLineFor } from '../../../system/shells';
import { nameOfFlag } from '../../arguments';
import type { ExtrasRequest } from '../../extras';
import { LINE_ENDING, readingsFolderIn } from './files';

const Settings = z.object({
  statusLine: z.object({ type: z.literal('command'), command: z.string().min(1) }),
});

/** Ours would replace the first, and the others change which settings count. */
const CHOOSES_SETTINGS = ['--settings', '--setting-sources', '--restricted', '--safe-mode', '--bare'];

const PRINT_COMMAND = `const text = require("fs").readFileSync(process.argv[1], "utf8");
process.stdout.write(JSON.parse(text.trim()).statusLine?.command ?? "")`.replace('\n', ' ');

/**
 * The arguments are the launch's folder, the readings' folder, the user's settings and our runtime. Claude runs it
 * again with old figures, which the time spent on responses and the windows themselves tell from new ones.
 * The script's variables start with `aiw_`, since assigning to an inherited one would change it for the user's command.
 */
const SCRIPT = `aiw_input=$(cat; echo .); aiw_input=\${aiw_input%.}
{
  aiw_id=\${aiw_input#*'"session_id":"'}; aiw_id=\${aiw_id%%'"'*}
  aiw_spent=\${aiw_input#*'"total_api_duration_ms":'}; aiw_spent=\${aiw_spent%%[!0-9]*}
  aiw_limits=
  case $aiw_input in *'"rate_limits":{'*) aiw_limits=\${aiw_input#*'"rate_limits":{'}; aiw_limits=\${aiw_limits%%'}}'*};; esac
  read -r aiw_last_id aiw_last_spent aiw_last_limits < "$1/status-line.last"
  case $aiw_last_limits in *"$aiw_limits"*) aiw_new=;; *) aiw_new=1;; esac
  [ "$aiw_id" = "$aiw_last_id" ] && [ "$aiw_spent" -gt "$aiw_last_spent" ] && aiw_new=1
  case $aiw_id in ''|*[!0-9a-zA-Z-]*) aiw_new=;; esac
  [ -n "$aiw_new" ] && printf %s "$aiw_input" > "$2/$aiw_id${LINE_ENDING}"
  printf '%s\\n' "$aiw_id \${aiw_spent:-0} $aiw_limits" > "$1/status-line.last"
  if [ "$3" -nt "$1/status-line.command" ] && aiw_command=$(${Object.keys(AS_NODE).join()}=1 "$4" -e '${PRINT_COMMAND}' "$3"); then
    printf %s "$aiw_command" > "$1/status-line.$$" && mv "$1/status-line.$$" "$1/status-line.command"
  fi
} 2>/dev/null
printf %s "$aiw_input" | /bin/sh -c "$(cat "$1/status-line.command")"
`;

/**
 * Returns the flag for a status line that stores its input, and passes it on to the user's own. Claude merges in
 * their other keys, such as `padding`. There is none unless that can be done unnoticed: any status line, even an
 * empty one, takes a row and hides the footer's hints.
 */
export async function chainStatusLine(request: ExtrasRequest, meterFolder: string): Promise<string[]> {
  const { extras, flags, homeFolder, platform } = request;
  // On Windows the shell is Git Bash or PowerShell, and only Claude knows which.
  if (platform === 'win32' || flags.some((word) => CHOOSES_SETTINGS.includes(nameOfFlag(word)))) return [];
  const settings = join(homeFolder, 'settings.json');
  const command = tryParseJson(Settings, await textOf(settings))?.statusLine.command;
  if (command === undefined || (await projectHasOne(request.cwd, settings))) return [];

  const { folder } = extras;
  const [script, file] = [join(folder, 'status-line.sh'), join(folder, 'status-line.json')];
  const args = [script, folder, readingsFolderIn(meterFolder), settings, process.execPath];
  const line = commandLineFor('posix', { executable: '/bin/sh', args, env: {} }, platform);
  await rm(join(folder, 'status-line.last'), { force: true });
  await writePrivate(script, SCRIPT);
  await writePrivate(join(folder, 'status-line.command'), command);
  await writePrivate(file, formatJson({ statusLine: { type: 'command', command: line } }));
  return [`--settings=${file}`];
}

/** Only Claude can tell whether it would run a project's command, so that is left to it. */
async function projectHasOne(cwd: string, usersSettings: string): Promise<boolean> {
  const files = [cwd, (await findProject(cwd)).root].flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
  );
  const texts = await Promise.all(files.filter((file) => file !== usersSettings).map(textOf));
  return texts.some((text) => text.includes('statusLine'));
}

async function textOf(file: string): Promise<string> {
  return (await readText(file).catch(() => undefined)) ?? '';
}
