import { join } from 'node:path';

// A hook process and the windows meet in one folder, so a request outlives a reload and shows in every window.

/** The request is renamed to `taken` by the one window that gets to answer it. */
export type RelayFile = 'request' | 'taken' | 'answer';

/** Every window touches this file now and then. */
export const LISTENER_FILE = 'listener';

/** An id holds when its hook began, and its pid. */
export const REQUEST_NAME = /^((\d+)-(\d+))\.(request|taken|answer)$/;

export function relayFile(folder: string, id: string, kind: RelayFile): string {
  return join(folder, `${id}.${kind}`);
}

export function relayFolderIn(dataFolder: string): string {
  return join(dataFolder, 'prompts');
}
