import { join } from 'node:path';
import { digestOf } from '../system/digest';

/** A page names a thread or a file by this, and never by its path. */
export function pathIdOf(...path: string[]): string {
  return digestOf(join(...path), 16);
}
