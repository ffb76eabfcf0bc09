import { homedir } from 'node:os';
import { isAbsolute, join, resolve, sep, win32 } from 'node:path';
import * as z from 'zod';
import { isMissing, type ReportError } from '../../system/errors';
import { isFile, listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { paced } from '../../system/pace';
import { expandHome } from '../../system/paths';
import type { Transcript } from '../archive';
import { statTranscript } from '../logs';
import { readHeader } from './header';

const SESSION_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/;
const PROJECT_NAME = /^--.*--$/s;
const Settings = z.object({ sessionDir: z.string() });

/** Other agents keep a folder named `sessions` too, so only what is in it tells. */
export async function isPiHome(folder: string): Promise<boolean> {
  const names = await listFolder(join(folder, 'sessions'));
  return names.some((name) => PROJECT_NAME.test(name)) || (await configuredFolder(folder)) !== undefined;
}

/** A relative `sessionDir` is another folder in each project, and nothing lists those. */
async function configuredFolder(homeFolder: string): Promise<string | undefined> {
  const settings = await tryReadJson(Settings, join(homeFolder, 'settings.json'));
  const folder = settings && expandHome(settings.sessionDir, homedir());
  return folder && isAbsolute(folder) ? resolve(folder) : undefined;
}

/** Also of a path from another platform. */
export function idInName(file: string): string | undefined {
  return SESSION_NAME.exec(win32.basename(file))?.[1];
}

/** All, or those with one id. What cannot be read goes to `onError`, and hides nothing else. */
export async function listSessions(
  homeFolder: string,
  onError: ReportError,
  onlyId?: string,
): Promise<Transcript[]> {
  const note = (error: unknown): [] => (isMissing(error) || onError(error), []);
  const root = join(homeFolder, 'sessions');
  const projects = (await listFolder(root).catch(note)).map((name) => join(root, name));
  const configured = (await configuredFolder(homeFolder).catch(note)) ?? [];
  const transcripts: Transcript[] = [];
  const pace = paced();
  for (const folder of new Set(projects.concat(configured))) {
    for (const name of await listFolder(folder).catch(note)) {
      if (!name.endsWith('.jsonl')) continue;
      try {
        const file = folder + sep + name;
        const id = idInName(name) ?? (await idInHeader(file));
        if (id === undefined || (onlyId ?? id) !== id) continue;
        const transcript = statTranscript(id, file);
        if (transcript) transcripts.push(transcript);
      } catch (error) {
        note(error);
      }
      await pace();
    }
  }
  return transcripts;
}

/** `--session PATH` and `/import` leave a file under any name. */
async function idInHeader(file: string): Promise<string | undefined> {
  return (await isFile(file)) ? (await readHeader(file)).id : undefined;
}

/** Newest first. `--session-id` in another folder makes a second session with the same id. */
export async function findSessions(
  homeFolder: string,
  id: string,
  onError: ReportError,
): Promise<Transcript[]> {
  return (await listSessions(homeFolder, onError, id)).sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Newest first. It rejects if it finds none and could not look everywhere. */
export async function findSessionFiles(homeFolder: string, id: string): Promise<string[]> {
  const failures: unknown[] = [];
  const found = await findSessions(homeFolder, id, (error) => void failures.push(error));
  if (found.length === 0 && failures.length > 0) throw failures[0];
  return found.map(({ file }) => file);
}
