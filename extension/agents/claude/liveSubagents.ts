import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import { listFolder } from '../../system/files';
import { paced } from '../../system/pace';
import type { LiveSession } from '../agent';
import type { Transcript } from '../archive';
import { QUIET_MS, statTranscript } from '../logs';
import { hasFinished, subagentIdOf } from './subagents';

/** A finished subagent can be resumed. So many of the latest are looked at in each scan, and as many others in turn. */
const LOOKED_AT = 20;
/** The coarsest clock of a file system, and a fine one. A change within one tick leaves a folder's time as it was. */
const [COARSE_TICK_MS, FINE_TICK_MS] = [2000, 20];

interface Listing {
  /** Of the folder, unless that was too recent to tell a later change. */
  readonly changedAt: number | undefined;
  readonly names: ReadonlySet<string>;
}

/** The subagents that run in one session. A scan costs much the same with thousands of finished ones as with none. */
export class LiveSubagents {
  /** By folder. */
  readonly #listings = new Map<string, Listing>();
  /** By file. */
  readonly #known = new Map<string, Transcript>();
  /** By file, those that have not been seen finished since they last changed. */
  readonly #unsettled = new Map<string, Transcript>();
  #latestFirst: readonly Transcript[] = [];
  #isSorted = true;
  #running: readonly Transcript[] = [];
  #nextInTurn = 0;

  constructor(readonly folder: string) {}

  /** A subagent runs inside its parent's process, which is busy meanwhile. */
  async scan(parent: LiveSession): Promise<LiveSession[]> {
    await this.#update();
    const isBusy = parent.activity?.state === 'working' || parent.activity?.state === 'waiting';
    const since = isBusy ? 0 : Date.now() - QUIET_MS;
    const running: Transcript[] = [];
    for (const [file, transcript] of this.#unsettled) {
      if (transcript.modifiedAt < since) continue;
      const isOver =
        transcript.modifiedAt < parent.loadedAt || (await unlessMissing(hasFinished(file))) !== false;
      if (isOver) this.#unsettled.delete(file);
      else running.push(transcript);
    }
    this.#running = running.sort((a, b) => (a.file < b.file ? -1 : 1));
    return running.map(({ id, modifiedAt }) => ({
      ...parent,
      id,
      owner: { kind: 'headless', role: 'subagent' },
      activity: { state: 'working' },
      activeAt: modifiedAt,
      lastReply: undefined,
      conversation: {},
    }));
  }

  async #update(): Promise<void> {
    const all = this.#latestFirst;
    if (this.#nextInTurn >= all.length) this.#nextInTurn = 0;
    const inTurn = all.slice(this.#nextInTurn, (this.#nextInTurn += LOOKED_AT));
    for (const { id, file } of new Set([...this.#running, ...all.slice(0, LOOKED_AT), ...inTurn]))
      this.#look(id, file);

    const workflows = join(this.folder, 'workflows');
    const hasWorkflows = (await this.#list(this.folder)).has('workflows');
    for (const run of hasWorkflows ? await listFolder(workflows) : []) await this.#list(join(workflows, run));

    if (!this.#isSorted)
      this.#latestFirst = [...this.#known.values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
    this.#isSorted = true;
  }

  /** Reads a folder only if its entries have changed, and looks only at the new ones. */
  async #list(folder: string): Promise<ReadonlySet<string>> {
    const changedAt = (await unlessMissing(stat(folder)))?.mtimeMs;
    if (changedAt === undefined) {
      this.#listings.delete(folder);
      return new Set();
    }
    const before = this.#listings.get(folder);
    if (before?.changedAt === changedAt) return before.names;
    const isSettled = Date.now() - changedAt > (changedAt % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
    const names = new Set(await listFolder(folder));
    const pace = paced();
    for (const name of names) {
      const id = before?.names.has(name) ? undefined : subagentIdOf(name);
      if (id === undefined) continue;
      this.#look(id, join(folder, name));
      await pace();
    }
    this.#listings.set(folder, { changedAt: isSettled ? changedAt : undefined, names });
    return names;
  }

  #look(id: string, file: string): void {
    const found = statTranscript(id, file);
    if (found?.stamp === this.#known.get(file)?.stamp) return;
    for (const files of [this.#known, this.#unsettled]) {
      if (found) files.set(file, found);
      else files.delete(file);
    }
    this.#isSorted = false;
  }
}
