import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { DeedFollower, Transcript } from '../../archive';
import { DeedLog, DeedLogs, problemsOf } from '../../deedLog';
import type { Deed, Deeds, Detail } from '../../deeds';
import { unmarkedCopies } from '../forks';
import { parentIdOf, subagentFilesIn, subagentFolder } from '../subagents';
import { ClaudeDeedReader } from './reader';

export class ClaudeDeedFollower implements DeedFollower {
  readonly #own: DeedLogs<ClaudeDeedReader>;
  readonly #subagents: DeedLogs<ClaudeDeedReader>;
  #copied: Promise<Deed[]> | undefined;

  constructor(homeFolder: string, sessionId: string, detail: Detail) {
    const makeReader = (): ClaudeDeedReader =>
      new ClaudeDeedReader(join(homeFolder, 'file-history', sessionId));
    [this.#own, this.#subagents] = [new DeedLogs(makeReader, detail), new DeedLogs(makeReader, detail)];
  }

  async read({ file }: Transcript, thorough: boolean): Promise<Deeds> {
    const own = await this.#own.updated([file], true);
    const files = parentIdOf(file) === undefined ? subagentFilesIn(subagentFolder(file)) : [];
    const subagents = await this.#subagents.updated(files, thorough);
    const deeds = own.flatMap((log) => log.deeds);
    if (deeds.some(isWork)) this.#copied ??= copiedInto(file, deeds).catch(() => []);
    return {
      own: deeds.concat((await this.#copied) ?? []),
      ofSubagents: subagents.map((log) => log.deeds),
      problems: problemsOf([...own, ...subagents]),
    };
  }
}

function isWork({ kind }: Deed): boolean {
  return kind === 'edits' || kind === 'command';
}

/** Looking for relatives is slow, and is spared where no work is older than the file. */
async function copiedInto(file: string, deeds: readonly Deed[]): Promise<Deed[]> {
  const { birthtimeMs } = await stat(file);
  if (birthtimeMs > 0 && (deeds.find(isWork)?.at ?? 0) > birthtimeMs) return [];
  const idsOf = (all: readonly Deed[]): Set<string> => {
    const voided = new Set(all.flatMap(({ kind, id }) => (kind === 'void' ? id : [])));
    return new Set(all.flatMap(({ id }) => (voided.has(id) || id.startsWith('@') ? [] : id)));
  };
  const copies = await unmarkedCopies(file, idsOf(deeds), async (relative) => {
    const log = new DeedLog(relative.file, () => new ClaudeDeedReader(''), 'hunks');
    await log.update();
    return idsOf(log.deeds);
  });
  return copies.map((id) => ({ kind: 'void', id }));
}
