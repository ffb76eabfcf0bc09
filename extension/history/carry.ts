import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as l10n from '@vscode/l10n';
import { type CarriedFile, type Home, meterFolderOf, terminalAgentOf } from '../agents';
import { unlessMissing } from '../system/errors';
import { makePrivateFolder, renameFile, touch } from '../system/files';
import { realFile } from '../system/paths';
import { noteCarried } from './carriedReadings';
import { copyIn, hasWorkOf } from './copies';
import { throughPart } from './kept/copying';

interface Step extends CarriedFile {
  readonly length: number;
  /** The size of what is in its place. */
  readonly found?: number;
  /** That is no start of this file, and so is kept under another name. */
  readonly setsAside?: boolean;
}

/**
 * Gives another account of its agent all that a conversation needs. The first account's files are only read. In
 * the other, a file is replaced only by one that starts with every byte of it. Nothing is written if it refuses.
 */
export async function carryConversation(
  id: string,
  from: Home,
  toFolder: string,
  dataFolder: string,
): Promise<void> {
  const agent = terminalAgentOf(from.agent);
  if (!agent.accounts) throw new Error(l10n.t('{0} cannot continue in another account.', agent.label));
  const copyAt = async (folder: string): Promise<ReturnType<typeof copyIn> | undefined> => {
    const archive = agent.openArchive(folder);
    const transcript = await archive.find(id);
    return transcript && copyIn(archive, transcript);
  };
  const [ours, theirs] = [await copyAt(from.folder), await copyAt(toFolder)];
  if (ours && theirs && !(await hasWorkOf(ours, theirs))) throw new Error(hasOtherTurns(theirs.file));

  const steps: Step[] = [];
  for (const file of await agent.accounts.filesToCarry(id, from.folder, toFolder)) {
    const step = await stepFor(file);
    if (step?.setsAside && !agent.accounts.mayReplace) throw new Error(hasOtherTurns(file.to));
    if (step) steps.push(step);
  }
  const meterFolder = meterFolderOf(dataFolder, { ...from, folder: toFolder });
  for (const step of steps) {
    if (step.readingsOf !== undefined) await noteCarried(meterFolder, step.readingsOf);
    await copy(step);
  }
}

function hasOtherTurns(file: string): string {
  return l10n.t('That account has another version of the conversation, which is left as it is: {0}', file);
}

/** Undefined if it is there already, as in accounts that share a folder through a link. */
async function stepFor(file: CarriedFile): Promise<Step | undefined> {
  const { from, to } = file;
  const size = (await unlessMissing(stat(from)))?.size;
  if (size === undefined || (await realFile(from)) === (await realFile(to))) return undefined;
  const length = Math.min(size, file.length ?? size);
  const found = (await unlessMissing(stat(to)))?.size;
  if (found === undefined) return { ...file, length };
  const shared = Math.min(found, length);
  if ((await digestOfStart(from, shared)) !== (await digestOfStart(to, shared)))
    return { ...file, length, found, setsAside: true };
  return found < length ? { ...file, length, found } : undefined;
}

async function digestOfStart(file: string, length: number): Promise<string> {
  const hash = createHash('sha256');
  if (length > 0) await pipeline(createReadStream(file, { end: length - 1 }), hash);
  return hash.digest('hex');
}

async function copy({ from, to, length, found, setsAside }: Step): Promise<void> {
  await makePrivateFolder(dirname(to));
  await throughPart(`${to}.${process.pid}.part`, async (part) => {
    if (length === 0) await touch(part);
    else
      await pipeline(
        createReadStream(from, { end: length - 1 }),
        createWriteStream(part, { mode: 0o600, flush: true }),
      );
    if ((await unlessMissing(stat(to)))?.size !== found)
      throw new Error(l10n.t('{0} changed while the conversation was copied. Try again.', to));
    if (setsAside) await renameFile(to, `${to}.${Date.now()}.replaced`);
    await renameFile(part, to);
  });
}
