// The windows of a machine share one connection to a host. The first to want it runs ssh, and lends it to the
// others on a socket. When that window goes, they connect again, and one of them is the first.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Id } from '../../../shared/model';
import { digestOf } from '../../system/digest';
import type { ReportError } from '../../system/errors';
import { readText, writePrivate } from '../../system/files';
import { withLock } from '../../system/lock';
import { thisMachine } from '../../system/thisMachine';
import { removeSocket, socketPathOf } from '../../windows/requests';
import { Connection } from '../connection';
import { PROTOCOL } from '../protocol';
import type { Caller, Pipe } from '../transport';
import { lend } from './lend';

export interface SharingParts extends Caller {
  readonly dataFolder: string;
  readonly ui: { readonly language: string };
  readonly reportError: ReportError;
}

type Turn = { readonly lent: Socket } | { readonly opening: Promise<Connection> };

/** Rejects with a `HostProblem`. */
export async function connectTo(host: string, parts: SharingParts, signal: AbortSignal): Promise<Connection> {
  const turn = await takeTurn(host, parts, signal).catch((error: unknown) => parts.reportError(error));
  if (turn && 'opening' in turn) return turn.opening;
  const lent = turn && (await Connection.over(pipeOver(turn.lent), host, signal).catch(() => undefined));
  // The lender has failed or is frozen. An attempt of our own says why.
  return lent ?? Connection.open(host, parts, signal);
}

function takeTurn(host: string, parts: SharingParts, signal: AbortSignal): Promise<Turn> {
  const { dataFolder, platform, ui, reportError } = parts;
  const { machine, machineId } = thisMachine();
  // A host words its statuses in one language.
  const key = digestOf(JSON.stringify([host, PROTOCOL, ui.language, machine, machineId]), 16);
  const file = join(dataFolder, 'sockets', `host-${key}`);
  return withLock(file, async () => {
    const before = Id.safeParse(await readText(file)).data;
    if (before) {
      const lent = connect(socketPathOf(before, dataFolder, platform)).on('error', () => undefined);
      if (await once(lent, 'connect').catch(() => undefined)) return { lent };
      await removeSocket(socketPathOf(before, dataFolder, platform));
    }

    // On Windows another user could take a name that can be guessed.
    const id = randomUUID();
    const borrowers = new Set<Socket>();
    const server = createServer().on('error', reportError);
    await writePrivate(file, id);
    await once(server.listen(socketPathOf(id, dataFolder, platform)), 'listening');
    const opening = Connection.open(host, parts, signal);
    server.on('connection', (socket) => {
      borrowers.add(socket.on('error', () => undefined).on('close', () => borrowers.delete(socket)));
      opening.then((connection) => lend(connection, socket, reportError)).catch(() => socket.destroy());
    });
    const end = (): void => {
      server.close();
      for (const socket of borrowers) socket.destroy();
    };
    opening.then(({ ended }) => ended).then(end, end);
    return { opening };
  });
}

function pipeOver(socket: Socket): Pipe {
  const ended: Pipe['ended'] = new Promise((resolve) => {
    socket.on('close', () => resolve({ code: null, stderr: '' }));
    if (socket.destroyed) resolve({ code: null, stderr: '' });
  });
  return { input: socket, output: socket, ended, kill: () => void socket.destroy() };
}
