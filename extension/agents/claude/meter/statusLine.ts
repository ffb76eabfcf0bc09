import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { ensurePrivate } from '../../../system/files';
import { formatJson } from '../../../system/json';
import { realFolder } from '../../../system/paths';
import { type Command, commandLineFor } from '../../../system/shells';
import type { ExtrasRequest, MeterPlace } from '../../extras';
import { CHAIN_FILE, type Launch, quoted, writeChain } from './chain';
import { LINE_ENDING } from './files';
import { SOURCES } from './usersLine';

const LAST_FILE = 'status-line.last';

/** Its variables start with `aiw_`, since assigning to an inherited one would change it for the user's command. */
function scriptOf(launch: Launch, rechain: Command, knowsSources: boolean): string {
  const args = [...rechain.args, JSON.stringify(launch)];
  const replaced = l10n.t(
    "AI Workspace has replaced your wrapper's --settings. Restart this agent to get them back.",
  );
  return `# Claude's status line for one launch: it stores the quota, and then runs the user's own.
aiw_chain=${quoted(join(launch.folder, CHAIN_FILE))}
aiw_last=${quoted(join(launch.folder, LAST_FILE))}
aiw_config=\${CLAUDE_CONFIG_DIR:-${quoted(launch.homeFolder)}}
aiw_input=$(cat; echo .); aiw_input=\${aiw_input%.}
{
  read -r aiw_pid aiw_start aiw_last_id aiw_last_size aiw_last_spent aiw_last_limits < "$aiw_last"

  # Once for each Claude: has a wrapper that we could not see added a flag that chooses the settings?
  if [ "$aiw_pid" != "\${CLAUDE_PID:-0}" ]; then
    aiw_words=$(tr '\\0' ' ' < "/proc/$CLAUDE_PID/cmdline" || ps -ww -o args= -p "$CLAUDE_PID")
    case \${aiw_words%%' -- '*} in
      *' --settings'[' =']*' --settings='*) aiw_start=replaced;;
      *' --restricted'*|*' --bare'*${knowsSources ? '' : "|*' --setting-sources'*"}) aiw_start=limited;;
      *) aiw_start=usual;;
    esac
  fi
  case $CLAUDE_CODE_RESTRICTED in ''|0|false) ;; *) aiw_start=limited;; esac

  # Find the user's command again if a folder or a settings file has changed.
  # CLAUDE_PROJECT_DIR would not do: it stays behind when Claude moves, and the settings do not.
  aiw_project=\${aiw_input#*'"project_dir":'}; aiw_project=\${aiw_project%%'","'*}'"'
  [ -r "$aiw_chain" ] && . "$aiw_chain"
  if [ "$aiw_project $aiw_config $(aiw_sums)" != "$aiw_seen" ]; then
    ${commandLineFor('posix', { ...rechain, args })} "$aiw_project" "$aiw_config" && . "$aiw_chain"
  fi

  # Claude repeats old figures. They are new if a window has moved, or more time has gone on responses.
  aiw_id=\${aiw_input#*'"session_id":"'}; aiw_id=\${aiw_id%%'"'*}
  aiw_spent=\${aiw_input#*'"total_api_duration_ms":'}; aiw_spent=\${aiw_spent%%[!0-9]*}
  aiw_size=\${aiw_input#*'"context_window_size":'}; aiw_size=\${aiw_size%%[!0-9]*}
  aiw_limits=
  case $aiw_input in *'"rate_limits":{'*) aiw_limits=\${aiw_input#*'"rate_limits":{'}; aiw_limits=\${aiw_limits%%'}}'*};; esac
  case $aiw_last_limits in *"$aiw_limits"*) aiw_new=;; *) aiw_new=1;; esac
  [ "$aiw_id" = "$aiw_last_id" ] && [ "$aiw_spent" -gt "$aiw_last_spent" ] && aiw_new=1
  case $aiw_id in ''|*[!0-9a-zA-Z-]*) aiw_id=none aiw_new=;; esac
  if [ "$aiw_id" = none ] || [ -z "$aiw_readings" ]; then :
  elif [ -n "$aiw_new" ]; then
    printf %s "$aiw_input" > "$aiw_readings/$aiw_id${LINE_ENDING}"
  elif [ "$aiw_id \${aiw_size:-0}" != "$aiw_last_id $aiw_last_size" ]; then
    printf '{"version":1,"sessionId":"%s","contextWindow":%s}' "$aiw_id" "\${aiw_size:-0}" > "$aiw_readings/$aiw_id.context.json"
  fi
  printf '%s\\n' "\${CLAUDE_PID:-0} $aiw_start $aiw_id \${aiw_size:-0} \${aiw_spent:-0} $aiw_limits" > "$aiw_last"
} > /dev/null 2>&1

case $aiw_start in
  replaced) printf '%s\\n' ${quoted(replaced)};;
  usual) [ -z "$aiw_command" ] || printf %s "$aiw_input" | /bin/sh -c "$aiw_command";;
esac
`;
}

/**
 * Returns the flag for our status line. Claude merges in the other keys of the user's, such as `padding`, and runs
 * ours only where it would run theirs: in a trusted folder, with hooks allowed.
 */
export async function chainStatusLine(
  { extras: { folder }, cwd, homeFolder, platform }: ExtrasRequest,
  meter: MeterPlace,
  sources: string[] | undefined,
): Promise<string> {
  const { folder: meterFolder, userHome } = meter;
  const launch = { folder, userHome, homeFolder, meterFolder, sources: sources ?? SOURCES };
  const [script, file] = [join(folder, 'status-line.sh'), join(folder, 'status-line.json')];
  const command = commandLineFor('posix', { executable: '/bin/sh', args: [script], env: {} }, platform);
  await rm(join(folder, LAST_FILE), { force: true });
  await writeChain(launch, await realFolder(cwd), homeFolder);
  await ensurePrivate(
    script,
    scriptOf(launch, await meter.program('status-line.cjs'), sources !== undefined),
  );
  await ensurePrivate(file, formatJson({ statusLine: { type: 'command', command } }));
  return `--settings=${file}`;
}
