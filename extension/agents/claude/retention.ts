import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../system/files';
import { tryParseJson } from '../../system/json';

const DEFAULT_DAYS = 30;
const Settings = z.object({ cleanupPeriodDays: z.number().positive() });

export async function daysKept(homeFolder: string): Promise<number> {
  return (
    tryParseJson(Settings, (await readText(join(homeFolder, 'settings.json'))) ?? '')?.cleanupPeriodDays ??
    DEFAULT_DAYS
  );
}
