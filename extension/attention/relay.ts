import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { LISTENER_FILE, type PromptRequest, relayFile, REQUEST_NAME, terminalAgents } from '../agents';
import { type ReportError, unlessMissing } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { isFile, listFolder, readText, renameFile, touch, writePrivate } from '../system/files';
import { inAscii, tryParseJson } from '../system/json';
import { Origin } from '../system/origin';
import { systemProbe } from '../system/processes';
import { isAbandoned, whence } from '../system/thisMachine';
import { PathWatcher } from '../system/watch';

export interface Request extends PromptRequest {
  readonly id: string;
  readonly createdAt: number;
}

/** What a hook adds to its agent's request. */
const Stamp = z.object({ hookOrigin: Origin });

const PICK_UP_MS = 5000;

/** This window's end of the folder in which hooks wait for answers. */
export class Relay implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;
  #known = new Map<string, Request>();

  constructor(
    private readonly folder: string,
    reportError: ReportError,
  ) {
    this.#watcher = new PathWatcher(() => this.#changed.fire(), reportError);
    this.#watcher.watchOnly([folder]);
  }

  /** A hook waits only while some window does this. */
  listen(): Promise<void> {
    return touch(join(this.folder, LISTENER_FILE));
  }

  /** Oldest first. What a killed hook has left is cleared away. */
  async read(): Promise<Request[]> {
    const known = new Map<string, Request>();
    for (const name of await listFolder(this.folder)) {
      const [, id, createdAt, pid, kind] = REQUEST_NAME.exec(name) ?? [];
      if (id === undefined) continue;
      if (!this.#known.has(id) && (await this.#isElsewhere(name, Number(createdAt)))) continue;
      if (!systemProbe.exists(Number(pid))) {
        // An answer is left to its window, which learns from it that the hook never took it.
        if (kind !== 'answer') await rm(join(this.folder, name), { force: true });
      } else if (kind === 'request') {
        const request = this.#known.get(id) ?? (await this.#parse(id, Number(createdAt)));
        if (request) known.set(id, request);
      }
    }
    this.#known = known;
    return [...known.values()].sort((a, b) => a.createdAt - b.createdAt);
  }

  /** Its hook ends without a word. */
  withdraw(id: string): Promise<void> {
    return rm(relayFile(this.folder, id, 'request'), { force: true });
  }

  /** True once the hook has taken the answer. False if it has gone, or another window was first. */
  async answer(id: string, text: string): Promise<boolean> {
    const [taken, answer] = [relayFile(this.folder, id, 'taken'), relayFile(this.folder, id, 'answer')];
    if (!(await unlessMissing(renameFile(relayFile(this.folder, id, 'request'), taken).then(() => true))))
      return false;
    try {
      // In ASCII, since PowerShell passes it on in the console's code page.
      await writePrivate(answer, inAscii(text));
      const deadline = Date.now() + PICK_UP_MS;
      while ((await isFile(taken)) && Date.now() < deadline) await delay(20);
      return !(await unlessMissing(rm(answer).then(() => true)));
    } finally {
      await rm(taken, { force: true });
    }
  }

  dispose(): void {
    this.#watcher.dispose();
  }

  /** Its hook runs on another machine, whose windows see to it. */
  async #isElsewhere(name: string, createdAt: number): Promise<boolean> {
    const text = await readText(join(this.folder, name)).catch(() => undefined);
    const origin = tryParseJson(Stamp, text ?? '')?.hookOrigin ?? {};
    return whence(origin, createdAt) === 'elsewhere' && !isAbandoned(createdAt);
  }

  /** One that is too large to show is left to its terminal. */
  async #parse(id: string, createdAt: number): Promise<Request | undefined> {
    const text = await readText(relayFile(this.folder, id, 'request')).catch(() => undefined);
    const [request] = terminalAgents.flatMap(({ prompts }) => (text && prompts?.readRequest?.(text)) || []);
    return request && { ...request, id, createdAt };
  }
}
