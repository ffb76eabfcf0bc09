import { rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { AgentId, Id } from '../../shared/model';
import { digestOf } from '../system/digest';
import { unlessMissing } from '../system/errors';
import { listFolder, readText, writePrivate } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';
import { withLock } from '../system/lock';
import { startOf } from '../system/text';

/** What is known of a brief beside its text, which is a file of its own for the user to edit. */
export const Draft = z.looseObject({
  version: z.literal(1),
  session: z.string(),
  terminal: Id.optional(),
  /** The agent that it is for. */
  agent: AgentId,
  name: z.string().regex(/^[^\\/]+\.brief\.md$/),
  /** When the user last asked for it. A handover after that has used it. */
  askedAt: z.number(),
  /** Of the text as we wrote it. Empty once it has words of the user's. */
  digest: z.string(),
  /** Where the conversation stood, and its last entry. */
  stamp: z.string(),
  position: z.number().optional(),
  /** The text that the user has agreed to send. */
  approved: z.string().optional(),
});
export type Draft = z.infer<typeof Draft>;

const KEPT_MS = 30 * 24 * 3600_000;

/** One brief for each conversation, kept until it has arrived. */
export class Drafts {
  readonly #root: string;

  constructor(private readonly dataFolder: string) {
    this.#root = join(dataFolder, 'handovers');
  }

  /** No other window works on this conversation's handover meanwhile. */
  locked<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result> {
    return withLock(join(this.dataFolder, 'locks', `handover-${digestOf(sessionId, 16)}`), work);
  }

  find(sessionId: string): Promise<Draft | undefined> {
    return tryReadJson(Draft, join(this.#folderOf(sessionId), 'draft.json'));
  }

  /** By the file that an editor shows. */
  ofFile(file: string): Promise<Draft | undefined> {
    return tryReadJson(Draft, join(this.#root, basename(dirname(file)), 'draft.json'));
  }

  fileOf({ session, name }: Draft): string {
    return join(this.#folderOf(session), name);
  }

  /** An editor may have saved it with other line ends. */
  async textOf(draft: Draft): Promise<string | undefined> {
    return (await readText(this.fileOf(draft)))?.replace(/\r\n/g, '\n');
  }

  async save(draft: Draft, text?: string): Promise<void> {
    if (text !== undefined) await writePrivate(this.fileOf(draft), text);
    await writePrivate(join(this.#folderOf(draft.session), 'draft.json'), formatJson(draft));
  }

  remove(sessionId: string): Promise<void> {
    return rm(this.#folderOf(sessionId), { recursive: true, force: true });
  }

  /** Those that nobody has touched for a month. */
  async removeOld(): Promise<void> {
    for (const folder of (await listFolder(this.#root)).map((name) => join(this.#root, name))) {
      const paths = [folder, ...(await listFolder(folder)).map((name) => join(folder, name))];
      const all = await Promise.all(paths.map((path) => unlessMissing(stat(path))));
      if (all.every((each) => each && Date.now() - each.mtimeMs > KEPT_MS))
        await rm(folder, { recursive: true, force: true });
    }
  }

  #folderOf(sessionId: string): string {
    return join(this.#root, digestOf(sessionId, 16));
  }
}

/** Its tab shows this. The first word keeps it from being one of the names that Windows reserves. */
export function draftNameOf(title: string): string {
  const words = startOf(title.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? '', 40).replace(/-$/, '');
  return `${['Continue', words].filter(Boolean).join('-')}.brief.md`;
}

export function digestOfText(text: string): string {
  return digestOf(text.trim(), 16);
}
