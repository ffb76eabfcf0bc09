import * as z from 'zod';
import { expectationOf, reasonOf } from './expectations';
import { adviceFor, faultOf } from './faults';

/** Where work that nobody awaits sends its failure. */
export type ReportError = (error: unknown) => void;

/** A fault of the machine leads with what to do about it. */
export function messageOf(error: unknown): string {
  if (error instanceof z.ZodError) return reasonOf(error, expectationOf);
  const message = error instanceof Error ? error.message : String(error);
  const fault = faultOf(error);
  return fault ? `${adviceFor(fault)} (${message})` : message;
}

export function hasCode(error: unknown, ...codes: readonly string[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

/** Undefined if `work` fails with one of `codes`. Any other failure still rejects. */
export async function unless<Result>(
  codes: readonly string[],
  work: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

const MISSING = ['ENOENT', 'ENOTDIR'];

export function isMissing(error: unknown): boolean {
  return hasCode(error, ...MISSING);
}

/** Turns "no such file" into undefined. Unreadable is not absent, so that still rejects. */
export function unlessMissing<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return unless(MISSING, work);
}
