import type { AgentSettings } from '../agents/settings';
import { launchSettingsOf, readAll } from '../agents/sharedSettings';

const DEFAULT_QUOTA_PERCENT = 80;

/** As the editors have left them, or the defaults. They change only in an editor, which then takes over. */
export async function readPeerSettings(dataFolder: string): Promise<AgentSettings> {
  const all = await readAll(dataFolder);
  const { alerts, quotaReserve = 0 } = all.find((each) => each.alerts) ?? {};
  const refuse = (): Promise<void> => Promise.reject(new Error('Settings are changed in the editor.'));
  return {
    ...launchSettingsOf(all),
    // A repository's come from `SharedCommands`.
    setUpCommandFor: () => '',
    checkFor: () => ({ command: '', seconds: 0 }),
    onDidChange: () => ({ dispose: () => undefined }),
    keepsTranscripts: () => all.length === 0 || all.some(({ keepTranscripts }) => keepTranscripts),
    keepsAllTranscripts: () =>
      all.some(({ keepTranscripts, keepAllTranscripts }) => keepTranscripts && keepAllTranscripts),
    setKeepsAllTranscripts: refuse,
    keepsAlive: () => false,
    setKeepsAlive: refuse,
    restoreOnStartup: () => 'never',
    wantsAlert: (kind) => !alerts?.off.includes(kind),
    quotaAlertPercent: () => alerts?.quotaPercent ?? DEFAULT_QUOTA_PERCENT,
    quotaReservePercent: () => quotaReserve,
    systemAlerts: () => alerts?.system ?? 'on',
    alertCommand: () => alerts?.command ?? '',
    furtherHomes: () => all.flatMap(({ configFolders }) => configFolders),
    // Each command names its own, and the peer's variables are those of whichever came first.
    defaultHomeOf: () => undefined,
  };
}
