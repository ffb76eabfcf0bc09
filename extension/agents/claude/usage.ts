import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Progress, Tokens } from '../archive';
import { lenient } from '../lenient';
import { lastRecords, sumOf } from '../logs';
import { isOlder, relativesOf } from './forks';
import { listSubagents, parentIdOf, subagentFolder } from './subagents';

const MARKER = '"usage"';
const Count = z.number().catch(0);

const Reply = z.object({
  type: z.literal('assistant'),
  isSidechain: lenient(z.boolean()),
  sessionId: lenient(z.string()),
  /** A fork's copy of a reply names where it came from: by the first in 2.1.358, by the second after `/branch`. */
  requestSessionId: lenient(z.string()),
  forkedFrom: lenient(z.object({})),
  message: z.object({
    id: lenient(z.string()),
    model: lenient(z.string()),
    usage: z
      .object({
        input_tokens: Count,
        cache_creation_input_tokens: Count,
        cache_read_input_tokens: Count,
        output_tokens: Count,
      })
      .transform((usage) => ({
        input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        output: usage.output_tokens,
      })),
  }),
});

interface Replies {
  /** By the id of the reply. */
  readonly own: Map<string, Tokens>;
  readonly hasInherited: boolean;
}

export async function countTokens(file: string): Promise<Tokens> {
  const { own, hasInherited } = await repliesIn(file);
  if (parentIdOf(file) !== undefined) return sumOf(own.values());
  const inherited = hasInherited ? [] : await unmarkedCopies(file, own);
  for (const subagent of await listSubagents(subagentFolder(file))) {
    // A subagent can begin with a copy of its parent's replies.
    for (const [id, usage] of (await repliesIn(subagent.file)).own) if (!own.has(id)) own.set(id, usage);
  }
  for (const id of inherited) own.delete(id);
  return sumOf(own.values());
}

/** Every block of a reply is a record that repeats the reply's usage so far, so the last one counts. */
async function repliesIn(file: string): Promise<Replies> {
  const own = new Map<string, Tokens>();
  let hasInherited = false;
  for await (const block of readBlocks(file)) {
    for (const line of linesWith(block, [MARKER])) {
      const reply = recordIn(Reply, line);
      if (!reply) continue;
      const { message, sessionId, requestSessionId = sessionId, forkedFrom } = reply;
      if (forkedFrom || requestSessionId !== sessionId) hasInherited = true;
      else own.set(message.id ?? `${file}:${line.offset}`, message.usage);
    }
  }
  return { own, hasInherited };
}

/** Older versions mark no copy. Of two that share replies, the parent is the one with no others, else the older. */
async function unmarkedCopies(file: string, own: ReadonlyMap<string, Tokens>): Promise<string[]> {
  let copies: string[] = [];
  for (const relative of await relativesOf(file)) {
    const theirs = (await repliesIn(relative)).own;
    const shared = [...theirs.keys()].filter((id) => own.has(id));
    const [weWentOn, theyWentOn] = [own.size > shared.length, theirs.size > shared.length];
    if (weWentOn === theyWentOn ? await isOlder(relative, file) : weWentOn) copies = copies.concat(shared);
  }
  return copies;
}

export async function lastUsage(file: string, isSubagent: boolean): Promise<Progress> {
  for await (const { message, isSidechain } of lastRecords([{ file, start: 0 }], Reply, MARKER)) {
    const { model, usage } = message;
    if (usage.input === 0 || (isSidechain && !isSubagent)) continue;
    return { model, context: { used: usage.input + usage.output } };
  }
  return {};
}
