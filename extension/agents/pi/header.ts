import { jsonIn, linesIn, readBlocks } from '../../system/lines';
import { asFields, asText, asTime, type Fields } from '../fields';

/** A session file's first record. */
export interface Header {
  readonly id?: string;
  readonly cwd?: string;
  readonly createdAt?: number;
  /** The file of the session that it was forked or cloned from. */
  readonly parentFile?: string;
}

/** Empty if the file begins with anything else. */
export async function readHeader(file: string): Promise<Header> {
  for await (const block of readBlocks(file, { outlined: true })) {
    const [line] = linesIn(block);
    const { type, id, cwd, timestamp, parentSession, branchedFrom } = asFields(line && jsonIn(line));
    if (type !== 'session') break;
    return {
      id: asText(id),
      cwd: asText(cwd),
      createdAt: asTime(timestamp),
      // Session version 1 has the second name.
      parentFile: asText(parentSession ?? branchedFrom),
    };
  }
  return {};
}

/** A fork marks none of the entries that it copies, but they keep their times, which are before its own. */
export function isInherited({ timestamp }: Fields, { parentFile, createdAt = 0 }: Header): boolean {
  return parentFile !== undefined && (asTime(timestamp) ?? Infinity) <= createdAt;
}
