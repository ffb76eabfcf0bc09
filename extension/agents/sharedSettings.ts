import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentId } from '../../shared/model';
import { unlessMissing } from '../system/errors';
import { ensurePrivate, listFolder } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';
import { terminalAgents } from '.';
import { type AgentSettings, ALERT_KINDS, HISTORY_REACHES, type HistoryReach } from './settings';

// Settings live in the editor, so each saves a copy of those that the command line, the background peer and other editors need.

const OfAgent = z.object({ path: z.string(), hooks: z.boolean(), threads: z.boolean() });
const Saved = z.object({
  agents: z.record(z.string(), OfAgent),
  keepTranscripts: z.boolean(),
  keepAllTranscripts: z.boolean().optional(),
  runtime: z.string().optional(),
  historyTools: z.enum(HISTORY_REACHES).catch('off'),
  configFolders: z.array(z.string()).readonly().catch([]),
  alerts: z
    .object({
      off: z.array(z.string()),
      quotaPercent: z.number(),
      system: z.enum(['on', 'sound', 'off']),
      command: z.string(),
    })
    .optional()
    .catch(undefined),
  quotaReserve: z.number().optional().catch(undefined),
});
export type Saved = z.infer<typeof Saved>;

export type LaunchSettings = Pick<
  AgentSettings,
  'executableOf' | 'asksOnRestore' | 'usesHooks' | 'usesThreads' | 'historyTools'
>;

export function shareSettings(settings: AgentSettings, dataFolder: string, editorId: string): Promise<void> {
  const agents = terminalAgents.map(
    ({ id }) =>
      [
        id,
        { path: settings.executableOf(id), hooks: settings.usesHooks(id), threads: settings.usesThreads(id) },
      ] as const,
  );
  const saved: Saved = {
    agents: Object.fromEntries(agents),
    keepTranscripts: settings.keepsTranscripts(),
    keepAllTranscripts: settings.keepsAllTranscripts(),
    runtime: process.execPath,
    historyTools: settings.historyTools(),
    configFolders: settings.furtherHomes(),
    alerts: {
      off: ALERT_KINDS.filter((kind) => !settings.wantsAlert(kind)),
      quotaPercent: settings.quotaAlertPercent(),
      system: settings.systemAlerts(),
      command: settings.alertCommand(),
    },
    quotaReserve: settings.quotaReservePercent(),
  };
  return ensurePrivate(join(dataFolder, 'settings', `${editorId}.json`), formatJson(saved));
}

export async function readSharedSettings(dataFolder: string): Promise<LaunchSettings> {
  return launchSettingsOf(await readAll(dataFolder));
}

/** Of several editors, a path comes from the latest that has set one. An extra is off if any has it off. */
export function launchSettingsOf(all: readonly Saved[]): LaunchSettings {
  const of = (agent: AgentId): z.infer<typeof OfAgent>[] => all.flatMap(({ agents }) => agents[agent] ?? []);
  return {
    executableOf: (agent) => of(agent).find(({ path }) => path.trim() !== '')?.path ?? '',
    asksOnRestore: () => false,
    usesHooks: (agent) => of(agent).every(({ hooks }) => hooks),
    usesThreads: (agent) => of(agent).length > 0 && of(agent).every(({ threads }) => threads),
    historyTools: () => narrowestOf(all),
  };
}

/** What the history tools may read now: by the settings of the editor that gave them, or else by those of all. */
export async function readHistorySettings(
  dataFolder: string,
  editorId: string | undefined,
): Promise<{ readonly reach: HistoryReach; readonly configFolders: readonly string[] }> {
  const all = await readAll(dataFolder, (name) => editorId === undefined || name === `${editorId}.json`);
  return { reach: narrowestOf(all), configFolders: all.flatMap(({ configFolders }) => configFolders) };
}

function narrowestOf(all: readonly Saved[]): HistoryReach {
  return HISTORY_REACHES.find((reach) => all.some(({ historyTools }) => historyTools === reach)) ?? 'off';
}

/** The program with which each editor runs our helpers. */
export async function editorRuntimes(dataFolder: string): Promise<string[]> {
  return [...new Set((await readAll(dataFolder)).flatMap(({ runtime }) => runtime ?? []))];
}

/** Whether another editor keeps the conversations that workspaces hold, and whether one keeps all. */
export async function keptByOtherEditors(
  dataFolder: string,
  editorId: string,
): Promise<{ readonly held: boolean; readonly all: boolean }> {
  const others = await readAll(dataFolder, (name) => name !== `${editorId}.json`);
  const keeping = others.filter(({ keepTranscripts }) => keepTranscripts);
  return { held: keeping.length > 0, all: keeping.some(({ keepAllTranscripts }) => keepAllTranscripts) };
}

/** Those of each editor, the latest first. */
export async function readAll(
  dataFolder: string,
  isWanted: (name: string) => boolean = () => true,
): Promise<Saved[]> {
  const folder = join(dataFolder, 'settings');
  const names = (await listFolder(folder)).filter(isWanted);
  const files = await Promise.all(
    names.map(async (name) => ({
      saved: await tryReadJson(Saved, join(folder, name)),
      at: (await unlessMissing(stat(join(folder, name))))?.mtimeMs ?? 0,
    })),
  );
  return files.sort((a, b) => b.at - a.at).flatMap(({ saved }) => saved ?? []);
}
