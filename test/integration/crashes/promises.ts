import type { SavedTerminal, Workspace } from '../../../shared/model';
import { plainTerminal } from '../../support/builders';
import type { Order } from './window';

export const EDITS = ['add', 'rename', 'renameSoon', 'move', 'remove'] as const;
export const PLACES = ['left', 'middle', 'right'];

interface State {
  readonly place: string;
  readonly name: string;
}

interface Entry {
  readonly terminal: SavedTerminal;
  /** Undefined for absent. Two, while an edit has no answer. */
  possible: (State | undefined)[];
}

/** What the windows have acknowledged. A terminal is known by a mark, since a move cut short gives a new id. */
export class Promises {
  readonly #entries: Entry[];
  #serial = 0;

  constructor(workspaces: readonly Workspace[]) {
    this.#entries = workspaces.flatMap(({ id: place, terminals }) =>
      terminals.map((terminal) => ({ terminal, possible: [{ place, name: terminal.name }] })),
    );
  }

  /** An order for a terminal whose state is certain, and what to call once it is acknowledged. */
  plan(edit: (typeof EDITS)[number], pick: number): { order: Order; acknowledge: () => void } {
    const name = `t${++this.#serial}`;
    const candidates = this.#entries.filter(
      ({ terminal, possible }) =>
        possible.length === 1 && possible[0] && (edit !== 'remove' || terminal.kind === 'plain'),
    );
    const known = edit === 'add' ? undefined : candidates[pick % candidates.length];
    const entry = known ?? { terminal: plainTerminal(name, { mark: name }), possible: [undefined] };
    if (!known) this.#entries.push(entry);

    const { terminal, possible } = entry;
    const [{ id }, from] = [terminal, possible[0]?.place];
    const elsewhere = PLACES.filter((place) => place !== from);
    const to = elsewhere[pick % elsewhere.length];
    const [order, after] = {
      add: [
        { do: 'add', terminal, to },
        { place: to, name },
      ],
      rename: [
        { do: 'rename', id, name },
        { place: from, name },
      ],
      renameSoon: [
        { do: 'renameSoon', id, name },
        { place: from, name },
      ],
      move: [
        { do: 'move', id, from, to },
        { ...possible[0], place: to },
      ],
      remove: [{ do: 'remove', id, from }, undefined],
    }[known ? edit : 'add'];
    possible.push(after);
    return { order, acknowledge: () => (entry.possible = [after]) };
  }

  brokenIn(workspaces: readonly Workspace[]): string[] {
    const spell = (state?: State) => (state ? `${state.place}/${state.name}` : 'nowhere');
    return this.#entries.flatMap(({ terminal, possible }) => {
      const copies = workspaces.flatMap(({ id: place, terminals }) =>
        terminals.filter(({ mark }) => mark === terminal.mark).map(({ name }) => spell({ place, name })),
      );
      const [found, allowed] = [copies.length > 0 ? copies : [spell()], possible.map(spell)];
      const isKept = new Set(found).size === found.length && found.every((each) => allowed.includes(each));
      return isKept ? [] : `${terminal.id} is ${found.join(' and ')}, not ${allowed.join(' or ')}`;
    });
  }
}
