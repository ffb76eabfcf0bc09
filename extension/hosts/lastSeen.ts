import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { digestOf } from '../system/digest';
import { writePrivate } from '../system/files';
import { tryReadJson } from '../system/json';
import { AgentsOnHost } from './protocol/agents';

const LastSeen = z.object({ heardAt: z.number(), skewMs: z.number(), agents: AgentsOnHost });
/** A host's rows, kept for a window that opens while it cannot be reached. */
export type LastSeen = z.infer<typeof LastSeen>;

const fileOf = (dataFolder: string, host: string): string =>
  join(dataFolder, 'cache', 'hosts', `${digestOf(host, 16)}.json`);

export function readLastSeen(dataFolder: string, host: string): Promise<LastSeen | undefined> {
  return tryReadJson(LastSeen, fileOf(dataFolder, host));
}

/** Without what only a connection could answer. */
export function saveLastSeen(dataFolder: string, host: string, seen: LastSeen): Promise<void> {
  const needs = seen.agents.needs.map((need) => ({ ...need, prompts: [] }));
  const agents = { ...seen.agents, needs, alerts: [] };
  return writePrivate(fileOf(dataFolder, host), JSON.stringify({ ...seen, agents }));
}

export function forgetLastSeen(dataFolder: string, host: string): Promise<void> {
  return rm(fileOf(dataFolder, host), { force: true });
}
