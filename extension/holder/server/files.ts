import * as fs from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { pinOf } from '../../system/bundle/pins';
import type { HolderPaths } from '../paths';
import type { HolderRecord } from '../record';
import { Links } from './links';

/** Lets whatever deletes a folder finish first. */
const REPAIR_DELAY_MS = 250;

/** A holder's record, socket and links. It puts them back if they are deleted, or nobody could reach the agent. */
export class HolderFiles {
  readonly links: Links;
  #server: Server | undefined;
  #watchers: fs.FSWatcher[] = [];
  #isRepairDue = false;
  #isSaved = false;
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
  }

  update(change: Partial<HolderRecord>): void {
    this.record = { ...this.record, ...change };
    if (!this.#isClosed) attempt(() => this.#save());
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
    this.#isSaved = false;
    makeFolderOf(draft);
    fs.writeFileSync(draft, `${JSON.stringify(this.record)}\n`, { mode: 0o600 });
    fs.renameSync(draft, this.paths.record);
    this.#isSaved = true;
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
      if (!this.#isRepairDue) setTimeout(() => void this.#putBack(), REPAIR_DELAY_MS);
      this.#isRepairDue = true;
    };
    for (const path of [this.paths.record, this.paths.socket])
      attempt(() => this.#watchers.push(fs.watch(dirname(path), changed).on('error', changed)));
    for (const watcher of old) watcher.close();
  }

  async #putBack(): Promise<void> {
    this.#isRepairDue = false;
    if (this.#isClosed) return;
    if (!this.#isSaved || !fs.existsSync(this.paths.record)) this.update({});
    this.links.restore();
    const listening = fs.existsSync(this.paths.socket) ? undefined : this.#listen();
    // A write that keeps failing must not wake the watch that repeats it.
    if (this.#isSaved) this.#watch();
    else for (const watcher of this.#watchers.splice(0)) watcher.close();
    await listening?.catch(() => undefined);
  }
}

function makeFolderOf(path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** A full disk must not end the agent. */
function attempt(work: () => unknown): void {
  try {
    work();
  } catch {
    // There is nobody to tell.
  }
}
