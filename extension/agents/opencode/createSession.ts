import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { runProgram } from '../../system/runProgram';
import type { Installation } from '../extras';
import { databaseIn } from './paths';
import { newSessionId } from './sessionId';
import { readSession } from './sessions';

const IMPORT_WITHIN_MS = 30_000;

/** No flag gives a new session its id, so one without messages is imported. That sets its project and folder. */
export async function createSession(
  { executable, homeFolder }: Installation,
  cwd: string,
  name?: string,
): Promise<string> {
  const [id, now] = [newSessionId(), Date.now()];
  // Only this default makes it generate a title later.
  const title = name || `New session - ${new Date(now).toISOString()}`;
  // Older versions demand these two as well.
  const place = { projectID: 'global', directory: cwd };
  const info = { id, title, ...place, slug: id.slice(-8), version: '', time: { created: now, updated: now } };
  const folder = await mkdtemp(join(tmpdir(), 'ai-workspace-'));
  try {
    const file = join(folder, 'session.json');
    await writeFile(file, JSON.stringify({ info, messages: [] }));
    const env = { ...process.env, PWD: cwd, XDG_DATA_HOME: homeFolder };
    // With plugins, it would first wait for a download.
    await runProgram(executable, ['import', file, '--pure'], { cwd, env, timeoutMs: IMPORT_WITHIN_MS });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  if (await readSession(databaseIn(homeFolder), id)) return id;
  throw new Error(l10n.t('opencode did not save the new conversation.'));
}
