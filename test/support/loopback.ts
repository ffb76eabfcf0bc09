import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Starts `server` and returns its port. The default, 0, lets the system choose. */
export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A port for another program to listen on: `preferred` if it is free, else any. */
export async function freePort(preferred = 0): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server, preferred).catch(() => listenOnLoopback(server));
  await once(server.close(), 'close');
  return port;
}
