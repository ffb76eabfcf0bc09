import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentId } from '../../shared/model';
import { terminalAgents } from '../agents';
import type { AgentSettings } from '../agents/settings';
import { unlessMissing } from '../system/errors';
import { ensurePrivate, listFolder, readText } from '../system/files';
import { formatJson, tryParseJson } from '../system/json';

// Settings live in the editor, so each window saves a copy of those that the command line needs to start an agent.

const Saved = z.record(z.string(), z.object({ path: z.string(), hooks: z.boolean(), threads: z.boolean() }));

export type LaunchSettings = Pick<
  AgentSettings,
  'executableOf' | 'asksOnRestore' | 'usesHooks' | 'usesThreads'
>;

export function shareSettings(settings: LaunchSettings, dataFolder: string, editorId: string): Promise<void> {
  const saved = terminalAgents.map(({ id }) => [
    id,
    { path: settings.executableOf(id), hooks: settings.usesHooks(id), threads: settings.usesThreads(id) },
  ]);
  return ensurePrivate(
    join(dataFolder, 'settings', `${editorId}.json`),
    formatJson(Object.fromEntries(saved)),
  );
}

/** Of several editors, a path comes from the latest that has set one. An extra is off if any has it off. */
export async function readSharedSettings(dataFolder: string): Promise<LaunchSettings> {
  const folder = join(dataFolder, 'settings');
  const files = await Promise.all(
    (await listFolder(folder)).map(async (name) => ({
      saved: tryParseJson(Saved, (await readText(join(folder, name))) ?? ''),
      at: (await unlessMissing(stat(join(folder, name))))?.mtimeMs ?? 0,
    })),
  );
  const of = (agent: AgentId): z.infer<typeof Saved>[string][] =>
    files.toSorted((a, b) => b.at - a.at).flatMap(({ saved }) => saved?.[agent] ?? []);
  return {
    executableOf: (agent) => of(agent).find(({ path }) => path.trim() !== '')?.path ?? '',
    asksOnRestore: () => false,
    usesHooks: (agent) => of(agent).every(({ hooks }) => hooks),
    usesThreads: (agent) => of(agent).length > 0 && of(agent).every(({ threads }) => threads),
  };
}
