import * as z from 'zod';
import { tryParseJson } from '../system/json';
import type { DatabaseRow, DatabaseCopy } from '../system/sqlite';
import { lenient } from './lenient';

export const Text = lenient(z.string().regex(/\S/));
export const Count = lenient(z.number().nonnegative());
/** Epoch milliseconds, small enough to be multiplied into a position. */
export const Time = lenient(z.int().positive().max(9e12));

export function jsonColumn<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return lenient(z.string().transform((text) => tryParseJson(schema, text)));
}

/** A select list in which a column that this version of the database lacks is null. */
export function selectList(snapshot: DatabaseCopy, table: string, wanted: readonly string[]): string {
  const present = snapshot.columnsOf(table);
  return wanted.map((name) => (present.includes(name) ? name : `NULL AS ${name}`)).join(', ');
}

export function hasTable(snapshot: DatabaseCopy, table: string): boolean {
  return snapshot.columnsOf(table).length > 0;
}

export function recogniseRows<Value>(schema: z.ZodType<Value>, rows: readonly DatabaseRow[]): Value[] {
  return rows.flatMap((row) => {
    const parsed = schema.safeParse(row);
    return parsed.success ? [parsed.data] : [];
  });
}

export function* inPages<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
