import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, type ProcessId, type Processes } from '../system/processes';
import { messageFrame } from './frames';
import { keep } from './keeper';
import { pathsOf } from './paths';
import type { Keeper, Parting, Terms } from './port';
import type { HolderRecords } from './records';

/** Well past the 3 s that a holder gives its agent. */
const STOP_MS = 8000;
/** A process closes its sockets just before the system stops listing it. */
const DYING_MS = 2000;
const POLL_MS = 25;

/** What a peer asks of a holder over its socket. */
export class HolderControl {
  constructor(
    private readonly dataFolder: string,
    private readonly processes: Processes,
    private readonly records: HolderRecords,
  ) {}

  async keep(id: string, terms: Terms): Promise<Keeper | undefined> {
    const record = await this.records.living(id);
    if (!record) return undefined;
    const parting = async (): Promise<Parting> => {
      await this.#endsWithin(record.process, DYING_MS);
      const exit = (await this.records.read([id])).ended[0]?.exit;
      return exit ? { why: 'exited', code: exit.code } : { why: 'lost' };
    };
    return keep(pathsOf(this.dataFolder, id).socket, terms, () => parting().catch(() => ({ why: 'lost' })));
  }

  async stop(id: string): Promise<void> {
    const holder = (await this.records.living(id))?.process;
    if (!holder) return;
    // A deleted socket is back in a moment.
    for (const deadline = Date.now() + STOP_MS; Date.now() < deadline;) {
      await this.#askToStop(id, deadline - Date.now());
      if (await this.#endsWithin(holder, 10 * POLL_MS)) return;
    }
    // It does not answer. Its death hangs the agent up too.
    process.kill(holder.pid, 'SIGKILL');
    await this.#endsWithin(holder, DYING_MS);
  }

  #askToStop(id: string, timeoutMs: number): Promise<unknown> {
    const socket = connect(pathsOf(this.dataFolder, id).socket).on('error', () => undefined);
    socket.setTimeout(timeoutMs + 1, () => socket.destroy()).resume();
    socket.write(messageFrame({ type: 'stop' }));
    return new Promise((resolve) => socket.on('close', resolve));
  }

  async #endsWithin(holder: ProcessId, timeoutMs: number): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;
    while (await isAlive(this.processes, holder)) {
      if (Date.now() > deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }
}
