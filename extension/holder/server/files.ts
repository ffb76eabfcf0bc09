import * as fs from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { pinOf } from '../../system/bundle/pins';
import { TOUCH_MS } from '../../system/thisMachine';
import type { HolderPaths } from '../paths';
import type { HolderRecord } from '../record';
import { Links } from './links';

/** Lets whatever deletes a folder finish first. */
const REPAIR_DELAY_MS = 250;
/** For a record that could not be written. */
const RETRY_MS = 5000;

/** A holder's record, socket and links. It puts them back if they are deleted, or nobody could reach the agent. */
export class HolderFiles {
  readonly links: Links;
  #server: Server | undefined;
  #watchers: fs.FSWatcher[] = [];
  #repair: NodeJS.Timeout | undefined;
  #retry: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly paths: HolderPaths,
    private record: HolderRecord,
    private readonly onConnection: (socket: Socket) => void,
  ) {
    this.links = new Links(paths.links);
  }

  async open(): Promise<void> {
    await this.#listen();
    this.#save();
    const pin = pinOf(this.record.build, this.record.id);
    makeFolderOf(pin);
    fs.symlinkSync(this.paths.record, pin);
    this.#watch();
    const touch = (): void => fs.utimesSync(this.paths.record, new Date(), new Date());
    setInterval(() => attempt(touch), TOUCH_MS).unref();
  }

  update(change: Partial<HolderRecord>): void {
    this.record = { ...this.record, ...change };
    clearTimeout(this.#retry);
    this.#retry = undefined;
    if (this.#isClosed || attempt(() => this.#save())) return;
    this.#retry = setTimeout(() => this.update({}), RETRY_MS);
  }

  /** With an exit, the record stays for a peer to read. */
  close(exit?: HolderRecord['exit']): void {
    const { record, socket, links } = this.paths;
    const spent = [socket, links, pinOf(this.record.build, this.record.id), ...(exit ? [] : [record])];
    for (const path of spent) attempt(() => fs.rmSync(path, { recursive: true, force: true }));
    if (exit) this.update({ exit, clientPid: undefined });
    this.#isClosed = true;
    this.#server?.close();
  }

  #save(): void {
    const draft = `${this.paths.record}.new`;
    makeFolderOf(draft);
    fs.writeFileSync(draft, `${JSON.stringify(this.record)}\n`, { mode: 0o600 });
    fs.renameSync(draft, this.paths.record);
  }

  async #listen(): Promise<void> {
    const { socket } = this.paths;
    makeFolderOf(socket);
    fs.chmodSync(dirname(socket), 0o700);
    // This removes the path, so it must come first. The connections stay.
    this.#server?.close();
    const server = (this.#server = createServer(this.onConnection));
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(socket, resolve));
    fs.chmodSync(socket, 0o600);
  }

  /** Anew each time, since a watch ends with its folder. The agent runs on where the system has none left. */
  #watch(): void {
    const old = this.#watchers.splice(0);
    const changed = (): void => {
      clearTimeout(this.#repair);
      this.#repair = setTimeout(() => void this.#putBack(), REPAIR_DELAY_MS);
    };
    for (const path of [this.paths.record, this.paths.socket]) {
      attempt(() => {
        makeFolderOf(path);
        this.#watchers.push(fs.watch(dirname(path), changed).on('error', changed));
      });
    }
    for (const watcher of old) watcher.close();
  }

  async #putBack(): Promise<void> {
    if (this.#isClosed) return;
    // First, so that nothing is deleted between the look and the watch.
    this.#watch();
    if (!this.#retry && !fs.existsSync(this.paths.record)) this.update({});
    this.links.restore();
    if (!fs.existsSync(this.paths.socket)) await this.#listen().catch(() => undefined);
  }
}

function makeFolderOf(path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** A full disk must not end the agent, and there is nobody to tell. */
function attempt(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
