import type { Tally } from '../../shared/changes';
import type { Deeds } from '../agents';
import { sumOf } from '../system/iterables';
import { paced } from '../system/pace';
import { type Net, netOf } from './net';
import { type Story, storiesOf } from './stories';
import { type Done, doneIn, type OwnEdit } from './turns';

/** What a session has done, but for the edits that have been undone. */
export interface Work extends Done {
  readonly undone: readonly OwnEdit[];
  readonly tally: Tally;
  readonly problems: readonly string[];
}

type Counted = Omit<Net, 'passages'>;

/** For one session, again and again. A file whose edits are the same as before is not counted again. */
export class WorkMaker {
  #counted = new Map<string, Counted>();
  #absent: { readonly basis: string; readonly ids: ReadonlySet<string> } | undefined;

  async make(deeds: Deeds, undoneIds: ReadonlySet<string>): Promise<Work> {
    const done = doneIn(deeds);
    const standing = done.edits.filter(({ id }) => !undoneIds.has(id));
    const absent = await this.#absentIn({ ...done, edits: standing });
    const edits = standing.filter(({ id }) => !absent.has(id));
    const [counted, pace] = [new Map<string, Counted>(), paced()];
    for (const story of storiesOf(edits)) {
      const basis = basisOf(story);
      const { change, added, removed } = this.#counted.get(basis) ?? netOf(story);
      counted.set(basis, { change, added, removed });
      await pace();
    }
    this.#counted = counted;
    return {
      edits,
      turns: done.turns,
      undone: done.edits.filter(({ id }) => undoneIds.has(id)),
      tally: tallyOf([...counted.values()], sumOf(done.turns, 'shellCommands')),
      problems: deeds.problems,
    };
  }

  async #absentIn({ edits, turns }: Done): Promise<ReadonlySet<string>> {
    const doubtful = new Set(
      edits.filter(({ turn, mayHaveFailed }) => mayHaveFailed ?? turns[turn - 1]?.isRewound),
    );
    if (doubtful.size === 0) return new Set();
    const basis = `${turns.length} ${edits.length}`;
    if (this.#absent?.basis !== basis)
      this.#absent = { basis, ids: await (await import('./doubtful')).absentAmong(doubtful, edits) };
    return this.#absent.ids;
  }
}

/** Differs whenever its edits do. */
export function basisOf({ edits }: Story<OwnEdit>): string {
  return edits.map(({ id }) => id).join();
}

export function tallyOf(nets: readonly Counted[], shellCommands: number): Tally {
  const changed = nets.filter(({ change }) => change !== undefined);
  return {
    files: changed.length,
    added: sumOf(changed, 'added'),
    removed: sumOf(changed, 'removed'),
    shellCommands,
  };
}
