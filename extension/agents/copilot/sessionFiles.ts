import { statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { messageOf } from '../../system/errors';
import { listFolder } from '../../system/files';
import { paced } from '../../system/pace';
import type { Listing, Transcript } from '../archive';
import { statTranscript } from '../logs';

export const EVENTS_FILE = 'events.jsonl';
export const WORKSPACE_FILE = 'workspace.yaml';
/** Names a process that has the session open. It stays behind if that is killed. */
export const LOCK_NAME = /^inuse\.(\d+)\.lock$/;

const SESSION_ID = /^\w[\w.-]*$/;
const FILES_PER_PACE = 50;

/** Undefined for the single file that versions such as 0.0.365 kept instead. */
export function sessionFolderOf(file: string): string | undefined {
  return basename(file) === EVENTS_FILE ? dirname(file) : undefined;
}

/** A rename changes `workspace.yaml` and nothing else. */
export function statSession(id: string, file: string): Transcript | undefined {
  const [transcript, folder] = [statTranscript(id, file), sessionFolderOf(file)];
  if (!transcript || folder === undefined) return transcript;
  const stats = statSync(folder + sep + WORKSPACE_FILE, { throwIfNoEntry: false });
  return { ...transcript, stamp: `${transcript.stamp}:${stats?.size}:${stats?.mtimeMs}` };
}

/** A session has no events until its first message. */
export function findSession(stateFolder: string, id: string): Transcript | undefined {
  if (!SESSION_ID.test(id)) return undefined;
  const path = join(stateFolder, id);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return (
    (isFolder ? statSession(id, path + sep + EVENTS_FILE) : undefined) ?? statSession(id, `${path}.jsonl`)
  );
}

export async function listSessions(stateFolder: string): Promise<Listing> {
  const [transcripts, problems]: [Transcript[], string[]] = [[], []];
  const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
  const names = await listFolder(stateFolder).catch(note);
  const pace = paced();
  for (const [index, id] of [...new Set(names.map((name) => basename(name, '.jsonl')))].entries()) {
    try {
      const transcript = findSession(stateFolder, id);
      if (transcript) transcripts.push(transcript);
    } catch (error) {
      note(error);
    }
    if (index % FILES_PER_PACE === 0) await pace();
  }
  return { transcripts, problems };
}
