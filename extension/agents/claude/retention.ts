import { join } from 'node:path';
import * as z from 'zod';
import { tryReadJson } from '../../system/json';

const DEFAULT_DAYS = 30;
const Settings = z.object({ cleanupPeriodDays: z.number().positive() });

export async function daysKept(homeFolder: string): Promise<number> {
  return (await tryReadJson(Settings, join(homeFolder, 'settings.json')))?.cleanupPeriodDays ?? DEFAULT_DAYS;
}
