import * as z from 'zod';
import type { Label } from '../archive';
import { titlesOf } from '../defaultNames';
import { assertHasRecords, firstRecord, readEntries } from '../logs';
import { titleFrom } from '../words';
import { CONTENT_TYPES, contentsOf, formatOf } from './contents';
import { eventOf, Input, lastEvents, placeIn } from './events';
import { sessionFolderOf } from './sessionFiles';
import { readWorkspace, type Workspace } from './workspace';

const Place = z.unknown().transform((json) => placeIn(eventOf(json)));

export async function labelOf(file: string): Promise<Label> {
  const workspace = await workspaceOf(file);
  const { cwd, branch } = workspace.cwd
    ? workspace
    : ((await firstRecord(file, Place, '"session.start"')) ?? {});
  const [prompt, updatedAt] = [await firstPrompt(file), await lastTime(file)];
  const blank = prompt === undefined && updatedAt === undefined;
  if (blank) await assertHasRecords(file);
  // Until it has generated a name, Copilot takes the prompt as it came: in our envelope, if we sent it.
  const generated = titleFrom(workspace.autoName);
  const isPrompt =
    generated && titleFrom(await firstInput(file))?.startsWith(generated.replace(/(\.{3}|…)$/, ''));
  const autoTitle = isPrompt ? titleFrom(prompt, generated) : titleFrom(generated, prompt);
  return { ...titlesOf(titleFrom(workspace.name), autoTitle, cwd), cwd, branch, blank, updatedAt };
}

/** The events tell enough where it cannot be read. */
async function workspaceOf(file: string): Promise<Workspace> {
  const folder = sessionFolderOf(file);
  return folder === undefined ? {} : readWorkspace(folder).catch(() => ({}));
}

function firstInput(file: string): Promise<string | undefined> {
  return firstRecord(file, Input, '"user.message"');
}

async function firstPrompt(file: string): Promise<string | undefined> {
  const reading = { messagesOnly: true };
  for await (const entry of readEntries([{ file, start: 0 }], reading, formatOf(reading)))
    if (entry.kind === 'message' && entry.role === 'user') return entry.text;
  return undefined;
}

async function lastTime(file: string): Promise<number | undefined> {
  for await (const event of lastEvents(file, CONTENT_TYPES))
    if (contentsOf(event).length > 0) return event.at;
  return undefined;
}
