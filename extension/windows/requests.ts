import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import {
  createMessageConnection,
  type MessageConnection,
  SocketMessageReader,
  SocketMessageWriter,
} from 'vscode-jsonrpc/node.js';
import * as z from 'zod';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { makePrivateFolder } from '../system/files';

const Reveal = z.object({ terminalIds: z.array(Id), sessionId: SessionId.optional() });
export type Reveal = z.infer<typeof Reveal>;

/** Not every editor can raise its window. */
const Revealed = z.object({ raised: z.boolean(), title: z.string() });
export type Revealed = z.infer<typeof Revealed>;

const Close = z.object({ sessionId: SessionId });

export interface RequestHandlers {
  reveal(request: Reveal): Promise<Revealed>;
  /** Whether it has closed the session. */
  close(sessionId: string): Promise<boolean>;
}

const ANSWER_MS = 5000;

export function socketPathOf(windowId: string, sharedHome: string, platform: NodeJS.Platform): string {
  // A socket's path may have about a hundred bytes.
  return platform === 'win32'
    ? `\\\\.\\pipe\\ai-workspace-${windowId}`
    : join(sharedHome, 'sockets', windowId.slice(0, 8));
}

const isPipe = (path: string): boolean => path.startsWith('\\\\');

function converse(socket: Socket): MessageConnection {
  const connection = createMessageConnection(
    new SocketMessageReader(socket),
    new SocketMessageWriter(socket),
  );
  // Disposing rejects the requests that still wait for an answer.
  socket.on('close', () => connection.dispose());
  connection.listen();
  return connection;
}

/** Takes other windows' requests, on a socket in a folder that only the user can enter. */
export async function serveRequests(
  path: string,
  handlers: RequestHandlers,
  reportError: ReportError,
): Promise<Disposable> {
  if (!isPipe(path)) await makePrivateFolder(dirname(path));
  const server = createServer((socket) => {
    const connection = converse(socket);
    connection.onRequest('reveal', (request: unknown) => handlers.reveal(Reveal.parse(request)));
    connection.onRequest('close', (request: unknown) => handlers.close(Close.parse(request).sessionId));
  });
  server.on('error', reportError).listen(path);
  await once(server, 'listening');
  return { dispose: () => server.close() };
}

export async function requestReveal(path: string, request: Reveal): Promise<Revealed> {
  return Revealed.parse(await send(path, 'reveal', request));
}

export async function requestClose(path: string, sessionId: string): Promise<boolean> {
  return z.boolean().parse(await send(path, 'close', { sessionId }));
}

async function send(path: string, method: keyof RequestHandlers, request: object): Promise<unknown> {
  const socket = connect({ path, signal: AbortSignal.timeout(ANSWER_MS) });
  try {
    await once(socket, 'connect');
    return await converse(socket).sendRequest(method, request);
  } finally {
    socket.destroy();
  }
}

/** A killed window leaves its socket behind. A pipe goes with its process. */
export async function removeSocket(path: string): Promise<void> {
  if (!isPipe(path)) await rm(path, { force: true });
}
