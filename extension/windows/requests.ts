import { once } from 'node:events';
import { rm, stat } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type * as Library from 'vscode-jsonrpc/node';
import * as z from 'zod';
import { ToolAnswer, ToolCall } from '../../shared/teamTools';
import { type ReportError, unlessMissing } from '../system/errors';
import { type Disposable, every } from '../system/events';
import { makePrivateFolder } from '../system/files';
import { parseOrThrow } from '../system/json';
import { coalesce } from '../system/scheduling';

const Run = z.object({ action: z.string(), argument: z.unknown() });

export interface RequestHandlers {
  run(action: string, argument: unknown): Promise<unknown>;
  /** The signal fires when the caller hangs up. */
  tool(call: ToolCall, signal: AbortSignal): Promise<ToolAnswer>;
}

const ANSWER_MS = 5000;

const SOCKET_CHECK_MS = 5000;
/** Room for the largest snapshot. */
const MAX_REQUEST_MB = 8;
const MAX_REQUEST_BYTES = MAX_REQUEST_MB * 1024 * 1024;
const ENVELOPE_BYTES = 1024;

export class RequestTooLarge extends Error {}

/** JSON-RPC's code for a request whose connection was closed under it. */
const PENDING_RESPONSE_REJECTED = -32097;

/** The peer has gone while it had the request, which it may have carried out. */
export function isHangUp(error: unknown): boolean {
  return z.object({ code: z.literal([PENDING_RESPONSE_REJECTED, 'EPIPE', 'ECONNRESET']) }).safeParse(error)
    .success;
}

export function socketPathOf(windowId: string, dataFolder: string, platform: NodeJS.Platform): string {
  // A socket's path may have about a hundred bytes.
  return platform === 'win32'
    ? `\\\\.\\pipe\\ai-workspace-${windowId}`
    : join(dataFolder, 'sockets', windowId.slice(0, 8));
}

const isPipe = (path: string): boolean => path.startsWith('\\\\');

/** Most windows are never asked anything, so the library loads with the first request. */
const loadLibrary = (): Promise<typeof Library> => import('vscode-jsonrpc/node');

function startConnection(socket: Socket, library: typeof Library): Library.MessageConnection {
  const connection = library.createMessageConnection(
    new library.SocketMessageReader(socket),
    new library.SocketMessageWriter(socket),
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
  const server = createServer((socket) => void answer(socket).catch(reportError));
  async function answer(socket: Socket): Promise<void> {
    const hangUp = new AbortController();
    sockets.add(socket.on('error', () => undefined));
    socket.on('close', () => {
      sockets.delete(socket);
      hangUp.abort();
    });
    const connection = startConnection(socket, await loadLibrary());
    // A connection carries one request, and the reader would gather any amount of it.
    socket.on('data', () => socket.bytesRead > MAX_REQUEST_BYTES + ENVELOPE_BYTES && socket.destroy());
    connection.onRequest('tool', (call: unknown) =>
      handlers.tool(parseOrThrow(ToolCall, call), hangUp.signal),
    );
    connection.onRequest('run', (request: unknown) => {
      const { action, argument } = parseOrThrow(Run, request);
      return handlers.run(action, argument);
    });
  }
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

/** Runs an action in the window that listens at `path`, and returns its result unparsed. */
export function requestAction(
  path: string,
  action: string,
  argument: object,
  timeoutMs = ANSWER_MS,
): Promise<unknown> {
  return send(path, 'run', { action, argument }, AbortSignal.timeout(timeoutMs));
}

export async function requestTool(path: string, call: ToolCall, signal: AbortSignal): Promise<ToolAnswer> {
  return ToolAnswer.parse(await send(path, 'tool', call, signal));
}

async function send(
  path: string,
  method: keyof RequestHandlers,
  request: object,
  signal: AbortSignal,
): Promise<unknown> {
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_REQUEST_BYTES)
    throw new RequestTooLarge(
      l10n.t('The request is over the limit of {0} MB. Nothing was done.', MAX_REQUEST_MB),
    );
  const library = await loadLibrary();
  const socket = connect({ path, signal });
  try {
    await once(socket, 'connect');
    return await startConnection(socket, library).sendRequest(method, request);
  } catch (error) {
    // The library puts this before a refusal, which the user reads.
    const prefix = `Request ${method} failed with message: `;
    if (error instanceof library.ResponseError) error.message = error.message.replace(prefix, '');
    throw error;
  } finally {
    socket.destroy();
  }
}

/** A killed window leaves its socket behind. A pipe goes with its process. */
export async function removeSocket(path: string): Promise<void> {
  if (!isPipe(path)) await rm(path, { force: true });
}
