import { join } from 'node:path';

/** macOS has 104 bytes for a socket's path and its final NUL. Node cuts a longer one without a word. */
const MAX_SOCKET_BYTES = 103;

export const isHolderId = (text: string): boolean => /^[0-9a-f]{8}$/.test(text);

export const recordsFolderOf = (dataFolder: string): string => join(dataFolder, 'held');

export const backgroundScriptOf = (dataFolder: string): string =>
  join(recordsFolderOf(dataFolder), 'background');

export interface HolderPaths {
  readonly record: string;
  readonly socket: string;
  /** The folder of the links that stand in for the terminal's sockets. */
  readonly links: string;
}

export function pathsOf(dataFolder: string, id: string): HolderPaths {
  // A window's socket is in the same folder, and its name has no letter past f.
  const socket = join(dataFolder, 'sockets', `h${id}`);
  return { record: join(recordsFolderOf(dataFolder), `${id}.json`), socket, links: `${socket}.d` };
}

export function hasRoomForSockets(dataFolder: string): boolean {
  return Buffer.byteLength(join(pathsOf(dataFolder, '00000000').links, 'ssh')) <= MAX_SOCKET_BYTES;
}
