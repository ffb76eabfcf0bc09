import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installOnce } from '../../support/setup/cache';
import { type GeneratedSession, generateHistory } from './generate';

export type { GeneratedSession };
export { NEEDLE } from './plan';

/** Raise it with any change to what is generated, or the copy in the cache stays in use. */
const VERSION = 2;
const ANSWER_KEY = 'answerKey.json';

export interface BigHistory {
  /** Holds `.claude` and `.codex`. Runs share it, so nothing may write there. */
  readonly home: string;
  readonly sessions: readonly GeneratedSession[];
}

export async function bigHistory(): Promise<BigHistory> {
  const home = await installOnce(`history-${VERSION}`, (folder) =>
    writeFile(join(folder, ANSWER_KEY), JSON.stringify(generateHistory(folder))),
  );
  return { home, sessions: JSON.parse(await readFile(join(home, ANSWER_KEY), 'utf8')) };
}
