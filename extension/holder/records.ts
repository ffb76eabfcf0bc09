import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import * as z from 'zod';
import { pinOf } from '../system/bundle/pins';
import type { ReportError } from '../system/errors';
import { writtenAt } from '../system/files';
import { tryReadJson } from '../system/json';
import { isAlive, type Processes } from '../system/processes';
import { isStillTouched, type Whence } from '../system/thisMachine';
import { whenceOfServer } from '../system/whenceOfServer';
import { isHolderId, pathsOf } from './paths';
import type { EndedHolder, Holder, Holders } from './port';
import { type HolderRecord, RECORD_VERSION } from './record';

export const recordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  id: z.string(),
  terminalId: z.string(),
  process: z.object({ pid: z.int().positive(), start: z.number() }),
  since: z.number(),
  clientPid: z.int().optional(),
  startedUnseen: z.boolean(),
  stopping: z.boolean(),
  host: z.string(),
  boot: z.string().optional(),
  machineId: z.string().optional(),
  pidSpace: z.string().optional(),
  build: z.string(),
  exit: z.object({ code: z.int(), at: z.number(), wasStopped: z.boolean() }).optional(),
}) satisfies z.ZodType<HolderRecord>;

export function holderOf(record: HolderRecord): Holder {
  const { id, terminalId, process, since, clientPid, startedUnseen, stopping } = record;
  return { id, terminalId, process, since, ...(clientPid ? { clientPid } : {}), startedUnseen, stopping };
}

interface Found {
  readonly record: HolderRecord;
  readonly ended?: EndedHolder;
}

/** The records of this machine's holders. Those of a machine that shares the data folder are left alone. */
export class HolderRecords {
  /** For a file that cannot be read for the moment. */
  readonly #lastRead = new Map<string, HolderRecord>();

  constructor(
    private readonly dataFolder: string,
    private readonly processes: Processes,
    private readonly reportError: ReportError,
  ) {}

  async read(ids: readonly string[]): ReturnType<Holders['read']> {
    const found = (await Promise.all(ids.map((id) => this.#find(id)))).filter((each) => each !== undefined);
    found.sort((a, b) => a.record.since - b.record.since);
    return {
      living: found.filter(({ ended }) => !ended).map(({ record }) => holderOf(record)),
      ended: found.flatMap(({ ended }) => ended ?? []),
    };
  }

  async heldElsewhere(ids: readonly string[]): Promise<string[]> {
    const terminalIds: string[] = [];
    for (const id of ids) {
      const record = await this.#load(id);
      if (!record || record.exit) continue;
      if ((await this.#whence(record)) === 'elsewhere' && isStillTouched(await this.#touchedAt(id)))
        terminalIds.push(record.terminalId);
    }
    return terminalIds;
  }

  async living(id: string): Promise<HolderRecord | undefined> {
    const found = await this.#find(id);
    return found?.ended ? undefined : found?.record;
  }

  async forget(id: string): Promise<void> {
    const found = await this.#find(id);
    if (!found?.ended) return;
    const { socket, links, record } = pathsOf(this.dataFolder, id);
    for (const path of [socket, links, pinOf(found.record.build, id), `${record}.new`, record])
      await rm(path, { recursive: path === links, force: true });
    this.#lastRead.delete(id);
  }

  async #find(id: string): Promise<Found | undefined> {
    const first = isHolderId(id) ? await this.#load(id) : undefined;
    if (!first) return undefined;
    const from = await this.#whence(first);
    if (from === 'elsewhere') return undefined;
    const isThisBoot = from === 'here';
    if (isThisBoot && !first.exit && (await isAlive(this.processes, first.process))) return { record: first };
    // It may have ended in order since the first reading, which would then pass for a kill.
    const record = await this.#load(id);
    // A record may name its machine by nothing else.
    if (!record || ((record.machineId ?? record.pidSpace) === undefined && record.host !== hostname()))
      return undefined;
    const { terminalId, exit } = record;
    // The shutdown itself may have caused an exit.
    return { record, ended: isThisBoot && exit ? { id, terminalId, exit } : { id, terminalId } };
  }

  async #whence({ id, host, boot, machineId, pidSpace }: HolderRecord): Promise<Whence> {
    const origin = { machine: host, bootId: boot, machineId, pidSpace };
    return whenceOfServer(origin, await this.#touchedAt(id), pathsOf(this.dataFolder, id).socket);
  }

  #touchedAt(id: string): Promise<number> {
    return writtenAt(pathsOf(this.dataFolder, id).record);
  }

  async #load(id: string): Promise<HolderRecord | undefined> {
    try {
      const record = await tryReadJson(recordSchema, pathsOf(this.dataFolder, id).record);
      if (record?.id === id) this.#lastRead.set(id, record);
      else this.#lastRead.delete(id);
    } catch (error) {
      this.reportError(error);
    }
    return this.#lastRead.get(id);
  }
}
