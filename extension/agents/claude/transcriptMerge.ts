import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { digestOf } from '../../system/digest';
import { type Block, endsLine, linesIn, type Range, readBlocks, recordIn, textOf } from '../../system/lines';

// When its transcript is deleted, a running Claude Code 2.1.358 appends to a new file at the same path.
// The first record there names the last deleted one as its parent, so the two files resume as one.

const Fields = z.object({
  uuid: z.string().optional(),
  parentUuid: z.string().nullish(),
  timestamp: z.string().optional(),
  isSidechain: z.boolean().optional(),
});

/** A line that occurs once. Other lines, such as a title or a mode, are repeated, and the last one counts. */
export interface UniqueLine extends z.infer<typeof Fields> {
  readonly key: string;
}

function identify(line: Block): UniqueLine | undefined {
  const fields = recordIn(Fields, line);
  const key = fields?.uuid ?? (fields?.timestamp && digestOf(textOf(line).trim(), 32));
  return key ? { ...fields, key } : undefined;
}

async function* linesOf(file: string, range?: Range): AsyncGenerator<Block> {
  for await (const block of readBlocks(file, range)) yield* block.tooLong ? [block] : linesIn(block);
}

export async function firstUniqueLine(file: string): Promise<UniqueLine | undefined> {
  for await (const line of linesOf(file)) {
    const unique = identify(line);
    if (unique) return unique;
  }
  return undefined;
}

/** Whether a file that starts with `first` has turns from before a file that starts with `other`. */
export function startsEarlier(first: UniqueLine | undefined, other: UniqueLine | undefined): boolean {
  if (!first || !other) return first !== undefined;
  // A parent is better evidence than a clock, which can be set back.
  if (!first.parentUuid !== !other.parentUuid && first.uuid && other.uuid) return !first.parentUuid;
  return (first.timestamp ?? '') < (other.timestamp ?? '');
}

export async function hasEveryRecordOf(file: string, other: string): Promise<boolean> {
  const { ends } = await indexOf(file);
  for await (const line of linesOf(other)) {
    const unique = identify(line);
    if (unique && !ends.has(unique.key)) return false;
  }
  return true;
}

interface Index {
  /** Where each unique line ends, by its key. */
  readonly ends: ReadonlyMap<string, number>;
  readonly lastUuid?: string;
  readonly isTorn: boolean;
}

async function indexOf(file: string): Promise<Index> {
  const ends = new Map<string, number>();
  let [lastUuid, isTorn]: [string | undefined, boolean] = [undefined, false];
  for await (const line of linesOf(file)) {
    const unique = identify(line);
    if (unique) ends.set(unique.key, line.offset + line.bytes.length);
    if (unique?.uuid && !unique.isSidechain) lastUuid = unique.uuid;
    isTorn = !endsLine(line);
  }
  return { ends, lastUuid, isTorn };
}

/** Appends to `file` what the first `size` bytes of `later` add to it. Nothing in `file` changes. */
export async function appendMissing(file: string, later: string, size: number): Promise<void> {
  const { ends, lastUuid, isTorn } = await indexOf(file);
  const sharedEnd = await endOfShared(file, ends, later, size);
  const handle = await open(file, 'a');
  try {
    if (isTorn) await handle.appendFile('\n');
    let isFirstMessage = sharedEnd === 0;
    /** Where a line starts that is too long to parse. It is copied once its end is known. */
    let longStart: number | undefined;
    const copyLongLine = async (end: number): Promise<void> => {
      if (longStart !== undefined && longStart >= sharedEnd) {
        for await (const chunk of createReadStream(later, { start: longStart, end: end - 1 }))
          await handle.appendFile(chunk as Buffer);
      }
    };
    for await (const line of linesOf(later, { end: size })) {
      await copyLongLine(line.offset);
      longStart = line.tooLong ? line.offset : undefined;
      const unique = identify(line);
      if (unique ? ends.has(unique.key) : line.offset < sharedEnd) continue;
      let bytes = line.bytes;
      if (isFirstMessage && unique?.uuid && !unique.isSidechain) {
        isFirstMessage = false;
        // Its parent was deleted before we could copy it. Claude would resume nothing from before that gap.
        if (unique.parentUuid && lastUuid && !ends.has(unique.parentUuid))
          bytes = Buffer.from(bytes.toString().replace(unique.parentUuid, () => lastUuid));
      }
      await handle.appendFile(bytes);
    }
    await copyLongLine(size);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** The offset in `later` after the last unique line that both have, and after the equal lines that follow it. */
async function endOfShared(file: string, ends: Index['ends'], later: string, size: number): Promise<number> {
  let [inFile, inLater] = [0, 0];
  for await (const line of linesOf(later, { end: size })) {
    const end = ends.get(identify(line)?.key ?? '');
    if (end !== undefined) [inFile, inLater] = [end, line.offset + line.bytes.length];
  }
  if (inLater === 0) return 0;
  const ours = linesOf(file, { start: inFile });
  try {
    for await (const line of linesOf(later, { start: inLater, end: size })) {
      const our = await ours.next();
      if (our.done || !our.value.bytes.equals(line.bytes)) break;
      inLater += line.bytes.length;
    }
  } finally {
    await ours.return(undefined);
  }
  return inLater;
}
