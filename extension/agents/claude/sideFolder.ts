import { dirname } from 'node:path';
import type { Transcript } from '../archive';
import { asSessionId } from '../arguments';
import { findSubagent as findInFolder, subagentFolder } from './subagents';

// Claude Code 2.1.358 keeps subagents/ and tool-results/ in a folder named after the transcript. Its clean-up
// deletes that folder with the transcript, and old files of tool-results/ even before.

export function sideFolderOf(transcript: string): string {
  return dirname(subagentFolder(transcript));
}

export async function findSubagent(
  id: string,
  transcripts: () => Promise<readonly Transcript[]>,
): Promise<{ parentId: string; transcript: Transcript } | undefined> {
  if (asSessionId(id)) return undefined;
  for (const parent of await transcripts()) {
    const transcript = await findInFolder(subagentFolder(parent.file), id).catch(() => undefined);
    if (transcript) return { parentId: parent.id, transcript };
  }
  return undefined;
}
