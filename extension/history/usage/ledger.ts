import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { messageOf, unlessMissing } from '../../system/errors';
import { listFolder, moveFile, replaceFile } from '../../system/files';
import { parseJson, tryParseJson } from '../../system/json';
import { withLock } from '../../system/lock';
import { asStored, keyOf, LedgerEntry, merged } from './entry';

const VERSION = 1;
const MONTH_NAME = /^\d{4}-\d\d\.json$/;

const MonthFile = z.looseObject({ version: z.literal(VERSION), sessions: z.array(LedgerEntry) });
const Newer = z.object({ version: z.number().gt(VERSION) });

interface Month {
  readonly file: string;
  readonly keys: Set<string>;
  /** Of the file as it was last read or written. */
  stamp?: string;
  unknownFields?: object;
  isUnsaved?: boolean;
}

class Damaged extends Error {}

/**
 * What every conversation has spent, kept after its transcript has gone. A conversation is filed under the month
 * in which it was first counted, so that today's work rewrites little. Entries only ever merge, so any number of
 * windows and commands may count at once.
 */
export class Ledger {
  readonly entries = new Map<string, LedgerEntry>();
  readonly #months = new Map<string, Month>();
  readonly #monthOf = new Map<string, Month>();

  constructor(private readonly folder: string) {}

  /** Of its files, as it has read or written them. */
  get stamps(): string[] {
    return [...this.#months.values()].flatMap(({ stamp }) => stamp ?? []).sort();
  }

  /** The same as `stamps`, for as long as nobody has changed a file. It reads none. */
  async stampsOnDisk(): Promise<string[]> {
    const names = (await listFolder(this.folder).catch(() => [])).filter((name) => MONTH_NAME.test(name));
    const stamps = names.map((name) => stampOf(join(this.folder, name)).catch(() => undefined));
    return (await Promise.all(stamps)).map((stamp) => stamp ?? '').sort();
  }

  /** Takes in what others have saved. Returns a problem for each file that it could not. */
  async refresh(): Promise<string[]> {
    const problems: string[] = [];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    for (const name of (await listFolder(this.folder).catch(note)).sort()) {
      if (!MONTH_NAME.test(name)) continue;
      const month = this.#month(name);
      await this.#read(month)
        .catch((error: unknown) => {
          if (!(error instanceof Damaged)) throw error;
          return withLock(month.file, () => this.#readOrSetAside(month, note));
        })
        .catch(note);
    }
    return problems;
  }

  /** `at` picks the month of a new one. */
  add(entry: LedgerEntry, at: number): void {
    const name = `${new Date(at).toISOString().slice(0, 7)}.json`;
    const month = this.#monthOf.get(keyOf(entry)) ?? this.#month(name);
    this.#learn(entry, month);
    month.isUnsaved = true;
  }

  /** Returns the problems. What could not be saved still counts, and is tried again. */
  async save(): Promise<string[]> {
    const problems = new Set<string>();
    const note = (error: unknown): void => void problems.add(messageOf(error));
    for (const month of this.#months.values()) {
      if (!month.isUnsaved) continue;
      await withLock(month.file, async (assertHeld) => {
        await this.#readOrSetAside(month, note);
        const sessions = [...month.keys].flatMap((key) => this.entries.get(key) ?? []).map(asStored);
        assertHeld();
        await replaceFile(
          month.file,
          JSON.stringify({ ...month.unknownFields, version: VERSION, sessions }),
          0o600,
        );
        [month.stamp, month.isUnsaved] = [await stampOf(month.file), false];
      }).catch((error: unknown) => {
        // The same words for each month, so that it is said once.
        const reason = messageOf(error).replace(/, \w+ '.*'/, '');
        problems.add(l10n.t('The usage cannot be saved in {0}: {1}', this.folder, reason));
      });
    }
    return [...problems];
  }

  #month(name: string): Month {
    const month = this.#months.get(name) ?? { file: join(this.folder, name), keys: new Set() };
    this.#months.set(name, month);
    return month;
  }

  #learn(entry: LedgerEntry, month: Month): void {
    const key = keyOf(entry);
    const known = this.entries.get(key);
    this.entries.set(key, known ? merged(known, entry) : entry);
    month.keys.add(key);
    if (!known) this.#monthOf.set(key, month);
  }

  async #read(month: Month): Promise<void> {
    const { file } = month;
    const stamp = await stampOf(file);
    if (stamp === undefined || stamp === month.stamp) return;
    const text = (await readFile(file)).toString();
    const parsed = parseJson(MonthFile, text);
    if (!parsed.ok && tryParseJson(Newer, text))
      throw new Error(l10n.t('{0} was saved by a newer AI Workspace and is read-only here.', file));
    if (!parsed.ok) throw new Damaged(l10n.t('{0} cannot be read: {1}', file, parsed.reason));
    const { sessions, ...unknownFields } = parsed.value;
    for (const entry of sessions) this.#learn(entry, month);
    [month.stamp, month.unknownFields] = [stamp, unknownFields];
  }

  /** Under its lock. What its transcripts still hold is then counted anew. */
  async #readOrSetAside(month: Month, note: (error: unknown) => void): Promise<void> {
    try {
      await this.#read(month);
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      const aside = `${month.file}.${Date.now()}.damaged`;
      await moveFile(month.file, aside);
      month.isUnsaved = month.keys.size > 0;
      note(new Error(l10n.t('{0} It was moved to {1}.', error.message, aside)));
    }
  }
}

async function stampOf(file: string): Promise<string | undefined> {
  const stats = await unlessMissing(stat(file));
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
