import * as z from 'zod';
import type { Listing, SpendingReader, Transcript } from '../../archive';
import type { Bookmark, Pass } from '../../findings';
import { firstRecord } from '../../logs';
import { siftLog } from '../../sifting';
import { type Spending, Spent } from '../../spending';
import { listSessions } from '../sessionFiles';
import { SpendingSifter } from './sifter';

const Start = z.object({ type: z.literal('session.start'), id: z.string() });

export class CopilotSpendingReader implements SpendingReader {
  constructor(private readonly stateFolder: string) {}

  /** A fork begins with the same event as the session that it holds copies from. */
  async list(near?: Transcript): Promise<Listing> {
    const listing = await listSessions(this.stateFolder);
    if (!near) return listing;
    const [root, transcripts] = [await rootOf(near), [near]];
    for (const other of root === undefined ? [] : listing.transcripts)
      if (other.id !== near.id && (await rootOf(other)) === root) transcripts.push(other);
    return { transcripts, problems: [] };
  }

  read({ id, file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>> {
    return Promise.resolve(
      siftLog([{ file, start: 0 }], '', bookmark, new Spent(), (memory) => new SpendingSifter(memory, id)),
    );
  }
}

/** A listing reports what cannot be read. */
async function rootOf({ file }: Transcript): Promise<string | undefined> {
  return (await firstRecord(file, Start, '"session.start"').catch(() => undefined))?.id;
}
