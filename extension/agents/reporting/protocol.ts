import { join } from 'node:path';
import type { Decision } from '../../../shared/attention';
import type { Reporting, ToolServer } from '../extras';

// An agent that keeps no registry gets a plugin of ours at each launch. The plugin keeps a report in the data
// folder, and takes letters from the mailbox in its launch's folder. It opens no port, and loads no library.

/** Lies beside the plugin. */
export const SETTINGS_FILE = 'ai-workspace.json';

export type PluginSettings = Reporting['settings'] & {
  readonly extrasFolder: string;
  readonly briefing?: string;
  readonly servers: readonly ToolServer[];
};

export type Letter =
  | { readonly kind: 'message'; readonly sessionId: string; readonly text: string }
  | { readonly kind: 'answer'; readonly request: string; readonly decision: Decision };

/** Whoever renames a letter has it. The plugin then renames an answer to say whether it was in time. */
export type LetterState = 'letter' | 'taken' | 'accepted' | 'late';

export function mailboxIn(extrasFolder: string): string {
  return join(extrasFolder, 'mailbox');
}

export function letterFile(extrasFolder: string, id: string, state: LetterState): string {
  return join(mailboxIn(extrasFolder), `${id}.${state}`);
}

/** It holds the plugin's pid, and when it began. */
export const REPORT_NAME = /^\d+-\d+\.json$/;

export function reportsFolderIn(dataFolder: string, agent = ''): string {
  return join(dataFolder, 'reports', agent);
}
