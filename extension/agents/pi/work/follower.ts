import type { DeedFollower, Transcript } from '../../archive';
import { DeedLogs, problemsOf } from '../../deedLog';
import type { Deed, Deeds, Detail } from '../../deeds';
import { rewoundEntries } from '../entryTree';
import { readHeader } from '../header';
import { PiDeedReader } from './reader';

export class PiDeedFollower implements DeedFollower {
  readonly #logs: DeedLogs<PiDeedReader>;
  readonly #rewound = rewoundEntries();

  constructor(detail: Detail) {
    this.#logs = new DeedLogs(async (file) => new PiDeedReader(await readHeader(file)), detail);
  }

  /** `/tree` can return to a branch that it has left, so which turns are rewound is decided at each reading. */
  async read({ file }: Transcript): Promise<Deeds> {
    const logs = await this.#logs.updated([file], true);
    const findDropped = this.#rewound.finderFor(file);
    const own: Deed[] = [];
    for (const { deeds, reader } of logs) {
      for (const deed of deeds) {
        own.push(deed);
        const offset = deed.kind === 'turn' ? reader?.turnOffsets.get(deed.id) : undefined;
        // The log itself reports a file that cannot be read.
        if (offset !== undefined && (await findDropped(offset).catch(() => undefined)))
          own.push({ kind: 'rewind', id: `${deed.id} left`, turns: 1 });
      }
    }
    return { own, ofSubagents: [], problems: problemsOf(logs) };
  }
}
