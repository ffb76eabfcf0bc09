import { join } from 'node:path';
import type { AgentSettings } from '../agents/settings';
import { launchSettingsOf, readAll, type Saved } from '../agents/sharedSettings';
import type { ReportError } from '../system/errors';
import { Emitter } from '../system/events';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';

const DEFAULT_QUOTA_PERCENT = 80;

/** As the editors have left them, or the defaults. A peer that serves another machine runs on beside an editor. */
export async function followPeerSettings(
  dataFolder: string,
  mayAlert: () => boolean,
  reportError: ReportError,
): Promise<AgentSettings> {
  const changed = new Emitter();
  const settings = { ...settingsOf([], mayAlert), onDidChange: changed.event };
  const read = coalesce(async () => {
    Object.assign(settings, settingsOf(await readAll(dataFolder), mayAlert));
    changed.fire();
  });
  new PathWatcher(() => void read().catch(reportError), reportError).watchOnly([
    join(dataFolder, 'settings'),
  ]);
  await read();
  return settings;
}

function settingsOf(all: readonly Saved[], mayAlert: () => boolean): Omit<AgentSettings, 'onDidChange'> {
  const { alerts, quotaReserve = 0 } = all.find((each) => each.alerts) ?? {};
  const refuse = (): Promise<void> => Promise.reject(new Error('Settings are changed in the editor.'));
  return {
    ...launchSettingsOf(all),
    // A repository's come from `SharedCommands`.
    setUpCommandFor: () => '',
    checkFor: () => ({ command: '', seconds: 0 }),
    keepsTranscripts: () => all.length === 0 || all.some(({ keepTranscripts }) => keepTranscripts),
    keepsAllTranscripts: () =>
      all.some(({ keepTranscripts, keepAllTranscripts }) => keepTranscripts && keepAllTranscripts),
    setKeepsAllTranscripts: refuse,
    keepsAlive: () => false,
    setKeepsAlive: refuse,
    restoreOnStartup: () => 'never',
    wantsAlert: (kind) => mayAlert() && !alerts?.off.includes(kind),
    quotaAlertPercent: () => alerts?.quotaPercent ?? DEFAULT_QUOTA_PERCENT,
    quotaReservePercent: () => quotaReserve,
    systemAlerts: () => alerts?.system ?? 'on',
    alertCommand: () => alerts?.command ?? '',
    furtherHomes: () => all.flatMap(({ configFolders }) => configFolders),
    // Each command names its own, and the peer's variables are those of whichever came first.
    defaultHomeOf: () => undefined,
  };
}
