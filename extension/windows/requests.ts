import { once } from 'node:events';
import { rm, stat } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import {
  createMessageConnection,
  type MessageConnection,
  SocketMessageReader,
  SocketMessageWriter,
} from 'vscode-jsonrpc/node';
import * as z from 'zod';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import { ToolAnswer, ToolCall } from '../../shared/teamTools';
import { type ReportError, unlessMissing } from '../system/errors';
import { type Disposable, every } from '../system/events';
import { makePrivateFolder } from '../system/files';
import { parseOrThrow } from '../system/json';
import { coalesce } from '../system/scheduling';

const Reveal = z.object({ terminalIds: z.array(Id), sessionId: SessionId.optional() });
export type Reveal = z.infer<typeof Reveal>;

/** Not every editor can raise its window. */
const Revealed = z.object({ raised: z.boolean(), title: z.string() });
export type Revealed = z.infer<typeof Revealed>;

const Restore = z.object({ items: z.unknown() });
const Close = z.object({ sessionId: SessionId });

export interface RequestHandlers {
  reveal(request: Reveal): Promise<Revealed>;
  /** Whether it has closed the session. */
  close(sessionId: string): Promise<boolean>;
  /** From the command line. Snapshots parse both the rows and what is answered. */
  restore(items: unknown): Promise<unknown>;
  /** The signal fires when the caller hangs up. */
  tool(call: ToolCall, signal: AbortSignal): Promise<ToolAnswer>;
}

const ANSWER_MS = 5000;
const RESTORE_MS = 120_000;
const SOCKET_CHECK_MS = 5000;
/** Room for the largest snapshot. */
const MAX_REQUEST_MB = 8;
const MAX_REQUEST_BYTES = MAX_REQUEST_MB * 1024 * 1024;
const ENVELOPE_BYTES = 1024;

export class RequestTooLarge extends Error {}

export function socketPathOf(windowId: string, sharedHome: string, platform: NodeJS.Platform): string {
  // A socket's path may have about a hundred bytes.
  return platform === 'win32'
    ? `\\\\.\\pipe\\ai-workspace-${windowId}`
    : join(sharedHome, 'sockets', windowId.slice(0, 8));
}

const isPipe = (path: string): boolean => path.startsWith('\\\\');

function startConnection(socket: Socket): MessageConnection {
  const connection = createMessageConnection(
    new SocketMessageReader(socket),
    new SocketMessageWriter(socket),
  );
  // Disposing rejects the requests that still wait for an answer.
  socket.on('close', () => connection.dispose());
  connection.listen();
  return connection;
}

/** Takes the requests of other windows and of tool servers, on a socket in a folder that only the user can enter. */
export async function serveRequests(
  path: string,
  handlers: RequestHandlers,
  reportError: ReportError,
): Promise<Disposable> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    const connection = startConnection(socket);
    // A connection carries one request, and the reader would gather any amount of it.
    socket.on('data', () => socket.bytesRead > MAX_REQUEST_BYTES + ENVELOPE_BYTES && socket.destroy());
    const hangUp = new AbortController();
    sockets.add(
      socket.on('close', () => {
        sockets.delete(socket);
        hangUp.abort();
      }),
    );
    connection.onRequest('tool', (call: unknown) =>
      handlers.tool(parseOrThrow(ToolCall, call), hangUp.signal),
    );
    connection.onRequest('restore', (request: unknown) =>
      handlers.restore(parseOrThrow(Restore, request).items),
    );
    connection.onRequest('reveal', (request: unknown) => handlers.reveal(parseOrThrow(Reveal, request)));
    connection.onRequest('close', (request: unknown) =>
      handlers.close(parseOrThrow(Close, request).sessionId),
    );
  });
  const ending = new AbortController();
  /** Its folder may be deleted at any time, or have been unwritable at the start. */
  const listen = coalesce(async () => {
    if (server.listening && (isPipe(path) || (await unlessMissing(stat(path))))) return;
    if (!isPipe(path)) await makePrivateFolder(dirname(path));
    if (ending.signal.aborted) return;
    if (server.listening) server.close();
    await once(server.listen(path), 'listening');
  });
  server.on('error', reportError);
  await listen().catch(reportError);
  const check = every(SOCKET_CHECK_MS, () => void listen().catch(reportError));
  return {
    dispose() {
      ending.abort();
      check.dispose();
      server.close();
      // So that a long call moves on to the next window, though this host may linger.
      for (const socket of sockets) socket.destroy();
    },
  };
}

export async function requestReveal(path: string, request: Reveal): Promise<Revealed> {
  return Revealed.parse(await send(path, 'reveal', request));
}

export async function requestClose(path: string, sessionId: string): Promise<boolean> {
  return z.boolean().parse(await send(path, 'close', { sessionId }));
}

export function requestRestore(path: string, items: readonly object[]): Promise<unknown> {
  return send(path, 'restore', { items }, AbortSignal.timeout(RESTORE_MS));
}

export async function requestTool(path: string, call: ToolCall, signal: AbortSignal): Promise<ToolAnswer> {
  return ToolAnswer.parse(await send(path, 'tool', call, signal));
}

async function send(
  path: string,
  method: keyof RequestHandlers,
  request: object,
  signal = AbortSignal.timeout(ANSWER_MS),
): Promise<unknown> {
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_REQUEST_BYTES)
    throw new RequestTooLarge(
      l10n.t('The request is over the limit of {0} MB. Nothing was done.', MAX_REQUEST_MB),
    );
  const socket = connect({ path, signal });
  try {
    await once(socket, 'connect');
    return await startConnection(socket).sendRequest(method, request);
  } finally {
    socket.destroy();
  }
}

/** A killed window leaves its socket behind. A pipe goes with its process. */
export async function removeSocket(path: string): Promise<void> {
  if (!isPipe(path)) await rm(path, { force: true });
}
