import { scryptSync } from 'node:crypto';

/** Tells whether a variable still has the same key, without the key. It is stored, so it must never change. */
export function fingerprintOf(name: string, value: string): string {
  return scryptSync(value, name, 4, { cost: 2048 }).toString('hex');
}
