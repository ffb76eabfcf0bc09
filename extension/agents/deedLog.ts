import { statSync } from 'node:fs';
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { type Block, endOfBlock, endsLine, jsonIn, linesIn, MAX_LINE_MB, readBlocks } from '../system/lines';
import { paced } from '../system/pace';
import { asFields, type Fields } from './fields';
import { GrowingFile } from './growingFile';
import { QUIET_MS } from './logs';
import type { Deed, Detail } from './deeds';

const MOST_EDIT_MB = 256;
const SWEEP_MS = 60_000;

/** An agent's part in reading a log. */
export interface DeedReader {
  /** By its bytes. Most lines are the output of tools, and are not parsed. */
  wants(line: Block): boolean;
  deedsIn(record: Fields, offset: number): readonly Deed[];
}

/** The deeds in one growing file. */
export class DeedLog<Reader extends DeedReader = DeedReader> {
  deeds: Deed[] = [];
  /** Why some may be missing. */
  problem: string | undefined;
  reader: Reader | undefined;
  modifiedAt = 0;
  #stamp: string | undefined;
  #mark: Fields = {};
  #offset = 0;
  #characters = 0;

  constructor(
    readonly file: string,
    private readonly makeReader: (file: string) => Reader | Promise<Reader>,
    private readonly detail: Detail,
  ) {}

  /** Never rejects. */
  async update(): Promise<void> {
    try {
      const { size, mtimeMs } = statSync(this.file);
      if (this.#stamp === `${size}:${mtimeMs}`) return;
      await this.#readOn();
      [this.#stamp, this.modifiedAt] = [`${size}:${mtimeMs}`, mtimeMs];
    } catch (error) {
      [this.#stamp, this.#mark] = [undefined, {}];
      this.problem = l10n.t('Could not read {0}: {1}', this.file, messageOf(error));
    }
  }

  async #readOn(): Promise<void> {
    const growing = new GrowingFile(this.file);
    try {
      if (!this.reader || !growing.continues(this.#mark)) {
        [this.deeds, this.problem, this.#offset, this.#characters] = [[], undefined, 0, 0];
        this.reader = await this.makeReader(this.file);
      }
      for await (const block of readBlocks(this.file, { start: this.#offset, outlined: true })) {
        if (!this.#take(block, this.reader)) break;
      }
      this.#mark = growing.markAt(this.#offset);
    } finally {
      growing.close();
    }
  }

  /** False at a torn line, which waits for its end, and at the limit. */
  #take(block: Block, reader: Reader): boolean {
    if (block.tooLong)
      this.problem = l10n.t('A record of over {0} MB in {1} is left out.', MAX_LINE_MB, this.file);
    for (const line of linesIn(block)) {
      if (this.#characters > MOST_EDIT_MB * 1024 * 1024) {
        this.problem = l10n.t('Only the first {0} MB of edits in {1} are read.', MOST_EDIT_MB, this.file);
        return false;
      }
      const isWanted = reader.wants(line);
      const json = isWanted || !endsLine(line) ? jsonIn(line) : null;
      if (json === undefined && !endsLine(line)) return false;
      if (json === undefined) this.problem = l10n.t('A damaged record in {0} is left out.', this.file);
      else if (isWanted) for (const deed of reader.deedsIn(asFields(json), line.offset)) this.#keep(deed);
      this.#offset = endOfBlock(line);
    }
    this.#offset = endOfBlock(block);
    return true;
  }

  #keep(deed: Deed): void {
    if (deed.kind !== 'edits') return void this.deeds.push(deed);
    // A line that was cut from a text keeps all of that text alive, and a clone does not.
    const edits =
      this.detail === 'whole'
        ? deed.edits
        : structuredClone(deed.edits.map((edit) => ({ ...edit, before: undefined, after: undefined })));
    for (const { hunks, before = '' } of edits) {
      this.#characters += before.length;
      for (const { lines } of hunks) for (const line of lines) this.#characters += line.length;
    }
    this.deeds.push({ ...deed, edits });
  }
}

/** The logs of a conversation and of its subagents, of which there can be thousands. */
export class DeedLogs<Reader extends DeedReader> {
  readonly #logs = new Map<string, DeedLog<Reader>>();
  #sweptAt = 0;

  constructor(
    private readonly makeReader: (file: string) => Reader | Promise<Reader>,
    private readonly detail: Detail,
  ) {}

  async updated(files: readonly string[], thorough: boolean): Promise<DeedLog<Reader>[]> {
    const [now, pace] = [Date.now(), paced()];
    const sweeps = thorough || now - this.#sweptAt > SWEEP_MS;
    if (sweeps) this.#sweptAt = now;
    const logs: DeedLog<Reader>[] = [];
    for (const file of files) {
      const known = this.#logs.get(file);
      const log = known ?? new DeedLog(file, this.makeReader, this.detail);
      logs.push(log);
      if (known && !sweeps && now - known.modifiedAt > QUIET_MS) continue;
      this.#logs.set(file, log);
      await log.update();
      await pace();
    }
    return logs;
  }
}

export function problemsOf(logs: readonly DeedLog[]): string[] {
  return logs.flatMap(({ problem }) => problem ?? []);
}
