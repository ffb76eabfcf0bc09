import type { Socket } from 'node:net';
import { frameReader, messageFrame } from '../frames';
import { pathsOf } from '../paths';
import { HOLDER_VARIABLE, HUNG_UP, type Terms } from '../port';
import type { Launch } from '../programs';
import { parseToHolder, type Size, type ToHolder } from '../protocol';
import type { HolderRecord } from '../record';
import { Agent } from './agent';
import { Attachment } from './attachment';
import { BackgroundPeer } from './backgroundPeer';
import { HolderFiles } from './files';
import { Keepers } from './keepers';
import type { Native } from './pty';

const UNSEEN_SIZE = { cols: 120, rows: 40 };
/** The shim may be interrupted before it has become the client. */
const FIRST_CLIENT_MS = 30_000;
/** How long a peer that does not read can delay the holder's end. */
const FAREWELL_MS = 1000;
const CANNOT_RUN = 126;

/** One agent, with at most one client and one keeper. The process ends with the agent. */
export class RunningHolder {
  readonly files: HolderFiles;
  readonly #id: string;
  readonly #keepers: Keepers;
  readonly #peer: BackgroundPeer;
  #agent: Agent | undefined;
  #client: Attachment | undefined;
  #firstClient: NodeJS.Timeout | undefined;
  #exit: { readonly code: number; readonly at: number } | undefined;
  #isStopping = false;
  #wasStopped = false;
  #hasEnded = false;

  constructor(
    private readonly launch: Launch,
    private readonly native: Native,
    record: HolderRecord,
  ) {
    this.#id = record.id;
    this.files = new HolderFiles(pathsOf(launch.dataFolder, record.id), record, (socket) =>
      this.#accept(socket),
    );
    this.#peer = new BackgroundPeer(launch.dataFolder, () => this.#agent?.pty.fd);
    this.#keepers = new Keepers(
      () => this.#agent?.screen.snapshot(0),
      (isVacant) => this.#peer.setWanted(isVacant),
    );
  }

  begin(): void {
    this.#peer.setWanted(true);
    if (this.launch.clientPid === undefined) this.#startAgent(UNSEEN_SIZE);
    else this.#firstClient = setTimeout(() => this.#end(HUNG_UP, false), FIRST_CLIENT_MS);
  }

  #startAgent(size: Size): void {
    const { launch, files } = this;
    clearTimeout(this.#firstClient);
    const env = { ...launch.env, ...files.links.pointAt(launch.env), [HOLDER_VARIABLE]: this.#id };
    try {
      this.#agent = new Agent(this.native, { ...launch, env }, size, {
        onOutput: (bytes) => {
          this.#client?.print(bytes);
          this.#keepers.print(bytes);
        },
        isShown: () => this.#client?.isLive ?? false,
        onSuspend: () => {
          if (!this.#client?.isLive || this.#isStopping) this.#agent?.continue();
          else this.#client.socket.write(messageFrame({ type: 'suspended' }));
        },
        onExit: (code) => this.#exited(code),
      });
      this.#client?.showFromStart(this.#agent);
    } catch (error) {
      this.#client?.tell(`AI Workspace could not start ${launch.executable}: ${(error as Error).message}`);
      this.#exited(CANNOT_RUN);
    }
  }

  #accept(socket: Socket): void {
    const read = frameReader({
      parse: parseToHolder,
      onMessage: (message) => socket.writable && this.#handle(socket, message),
      onBytes: (bytes) => this.#client?.socket === socket && this.#agent?.type(bytes),
      onGarbage: () => socket.destroy(),
    });
    socket.on('data', read).on('error', () => undefined);
    socket.on('close', () => this.#client?.socket === socket && this.#clientLeft());
  }

  #handle(socket: Socket, message: ToHolder): void {
    const client = this.#client?.socket === socket ? this.#client : undefined;
    if (message.type === 'stop') this.#stop({ isAskedFor: true });
    else if (message.type === 'keep') this.#keep(socket, message.terms);
    else if (this.#hasEnded) socket.destroy();
    else if (message.type === 'resize') client?.resize(message.size);
    else if (message.type === 'attach' && !client) this.#attach(socket, message);
    else if (message.type === 'continue' && client) this.#agent?.continue();
  }

  #attach(socket: Socket, { pid, size, sockets }: Extract<ToHolder, { type: 'attach' }>): void {
    this.#client?.end();
    this.#client = new Attachment(socket);
    this.files.update({ clientPid: pid });
    if (!this.#agent) {
      this.#startAgent(size);
      return;
    }
    this.files.links.pointAt(sockets);
    this.#client.show(this.#agent, size);
    this.#agent.continue();
    if (this.#exit) this.#handOver(this.#client, this.#exit.code);
  }

  #keep(socket: Socket, terms: Terms): void {
    const before = this.#keepers.socket;
    this.#keepers.offer(socket, terms);
    // A window that has reloaded comes back as a new keeper, and its terminal has lost the keyboard's modes.
    const modes = this.#keepers.socket !== before && this.#agent?.screen.modes.current();
    if (modes && terms.rank === 'tab' && !this.#exit && !this.#agent?.isSuspended) this.#client?.print(modes);
  }

  #clientLeft(): void {
    this.#client?.end();
    this.#client = undefined;
    if (this.#exit) {
      this.#end(this.#exit.code, true);
      return;
    }
    this.files.update({ clientPid: undefined });
    if (this.#keepers.stays) this.#agent?.continue();
    else this.#stop({ isAskedFor: false });
  }

  #stop({ isAskedFor }: { readonly isAskedFor: boolean }): void {
    this.#wasStopped ||= isAskedFor;
    if (this.#isStopping) return;
    this.#isStopping = true;
    this.files.update({ stopping: true });
    if (this.#exit) this.#dropClientSoon();
    else if (this.#agent) this.#agent.hangUp();
    else this.#exited(HUNG_UP);
  }

  #exited(code: number): void {
    this.#exit = { code, at: Date.now() };
    if (this.#client) this.#handOver(this.#client, code);
    else this.#end(code, true);
    if (this.#isStopping) this.#dropClientSoon();
  }

  /** A client that lags still gets all of the output, and then the code. */
  #handOver(client: Attachment, code: number): void {
    client.showNow();
    client.socket.write(messageFrame({ type: 'exited', code }), (error) => {
      if (this.#client === client) this.#end(code, !!error || client.socket.destroyed);
    });
  }

  #dropClientSoon(): void {
    setTimeout(() => this.#client?.socket.destroy(), FAREWELL_MS);
  }

  /** The files come first, so that whoever hears of the end reads the same there. */
  #end(code: number, recordsExit: boolean): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const at = this.#exit?.at ?? Date.now();
    this.files.close(recordsExit ? { code, at, wasStopped: this.#wasStopped } : undefined);
    this.#client?.socket.destroy();
    const keeper = this.#keepers.socket;
    if (!keeper) process.exit(0);
    this.#keepers.catchUp();
    keeper.write(messageFrame({ type: 'exited', code }), () => process.exit(0));
    setTimeout(() => process.exit(0), FAREWELL_MS);
  }
}
