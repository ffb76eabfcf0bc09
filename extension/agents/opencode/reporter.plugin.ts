import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { quietly } from '../reporting/mailbox';
import { settingsBeside } from '../reporting/reporter';
import { claimFile } from './paths';
import type { Api } from './tui/api';
import { Follower } from './tui/follower';
import { complete } from './tui/older';
import { findPicks } from './tui/picks';
import { Servers } from './tui/servers';

// opencode loads this once, and shows its prompt when `tui` has returned.

/** No event tells of a change of session, agent or mode. */
const LOOK_EVERY_MS = 200;

async function tui(api: Api): Promise<void> {
  const settings = settingsBeside(import.meta.url);
  const claim = claimFile(settings.extrasFolder);
  // Its commands inherit the variable that loads us, and one of them may be another opencode.
  if (isRunning(Number(quietly(() => readFileSync(claim, 'utf8'))))) return;
  writeFileSync(claim, String(process.pid));

  complete(api);
  const servers = new Servers(api, settings);
  const follower = new Follower(api, settings, servers, await findPicks(api));
  const adding = servers.addTo(api.state.path.directory);
  // That waits for the user's own servers too, so only a prompt that is sent at once is held up for it.
  if (process.argv.some((word) => word.startsWith('--prompt'))) await adding;
  const timer = setInterval(follower.look, LOOK_EVERY_MS).unref();
  api.lifecycle.onDispose(() => {
    clearInterval(timer);
    follower.close();
    rmSync(claim, { force: true });
  });
}

function isRunning(pid: number): boolean {
  return pid > 0 && pid !== process.pid && quietly(() => process.kill(pid, 0)) === true;
}

export default { id: 'ai-workspace', tui };
