// The parts that a host's answers are made of. It is not trusted, so each has a bound.
import * as z from 'zod';
import { AgentId } from '../../../shared/model';
import { labelOfAgent } from '../../agents';
import { uniqueBy } from '../../system/iterables';
import { printable } from '../../system/printable';
import { startOf } from '../../system/text';

export const textOf = (most: number): z.ZodType<string, string> =>
  z.string().transform((text) => startOf(text, most));

/** A name or a sentence, on one line. */
export const Words = textOf(2000).transform(printable);
/** Without an `@`, which joins it to its host's name. */
export const FarId = z.string().regex(/^[\w.:-]{1,100}$/);
export const Time = z.number().min(0).max(4e12);
export const Count = z.number().min(0).max(1e15);
export const Flag = z.boolean().optional();
/** Only its id is taken. The words and the icon are ours. */
export const Agent = z.object({ id: AgentId }).transform(({ id }) => labelOfAgent(id));

/** The first so many. One that cannot be read hides no other. */
export function listOf<Item>(item: z.ZodType<Item>, most: number): z.ZodType<Item[]> {
  return z.array(z.unknown()).transform((all) =>
    all.slice(0, most).flatMap((each) => {
      const parsed = item.safeParse(each);
      return parsed.success ? [parsed.data] : [];
    }),
  );
}

/** A page cannot take away a row whose key another has too, so such rows would pile up. */
export function eachOnce<Item>(keyOf: (item: Item) => unknown): (all: Item[]) => Item[] {
  return (all) => uniqueBy(all, keyOf);
}

export function listWithIds<Item extends { id: string }>(
  item: z.ZodType<Item>,
  most: number,
): z.ZodType<Item[]> {
  return listOf(item, most).transform(eachOnce(({ id }) => id));
}
