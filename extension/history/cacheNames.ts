import { createHash } from 'node:crypto';
import type { Home } from '../agents';

export function digestOf(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** How the names of a config folder's cache files begin. */
export function cachePrefixOf({ agent, folder }: Home): string {
  return `${agent}-${digestOf(folder, 16)}`;
}
