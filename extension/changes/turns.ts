import type { Deed, Deeds, Edit } from '../agents';

export interface OwnEdit extends Edit {
  /** Its call's, and its place in that. */
  readonly id: string;
  /** In epoch milliseconds. */
  readonly at: number;
  readonly turn: number;
}

export interface Turn {
  /** From 1, in the order of the transcript. */
  readonly number: number;
  readonly id: string;
  readonly prompt: string;
  readonly at?: number;
  readonly shellCommands: number;
  /** The user took it back in the agent, with or without its edits. */
  readonly isRewound: boolean;
}

/** What one session and its subagents have done, each thing once. */
export interface Done {
  /** Oldest first. */
  readonly edits: readonly OwnEdit[];
  readonly turns: readonly Turn[];
}

type OpenTurn = { -readonly [Key in keyof Turn]: Turn[Key] };

export function doneIn({ own, ofSubagents }: Deeds): Done {
  const counted = new Set<string>();
  for (const deeds of [own, ...ofSubagents])
    for (const { kind, id } of deeds) if (kind === 'void') counted.add(id);
  const edits: OwnEdit[] = [];
  const turns = new Turns();
  const count = (deed: Deed, at: number, turnOf: () => OpenTurn): void => {
    if (deed.kind !== 'edits' && deed.kind !== 'command') return;
    // A patch that is given as a command has one id for both.
    if (counted.has(deed.id) || counted.has(deed.kind + deed.id)) return;
    counted.add(deed.kind + deed.id);
    const turn = turnOf();
    if (deed.kind === 'command') turn.shellCommands++;
    else
      for (const [index, edit] of deed.edits.entries())
        edits.push({ ...edit, id: `${deed.id}/${index}`, at, turn: turn.number });
  };

  // Within a transcript the order holds, whatever the clock did.
  let at = 0;
  for (const deed of own) {
    at = Math.max(at, deed.at ?? 0);
    if (deed.kind === 'turn') turns.begin(deed);
    else if (deed.kind === 'rewind') turns.rewind(deed.turns);
    else count(deed, at, () => turns.latest());
  }
  for (const deeds of ofSubagents) {
    at = 0;
    for (const deed of deeds) {
      at = Math.max(at, deed.at ?? 0);
      count(deed, at, () => turns.find('turnKey' in deed ? deed.turnKey : undefined, at));
    }
  }
  return { edits: edits.sort((a, b) => a.at - b.at), turns: turns.all };
}

class Turns {
  readonly all: OpenTurn[] = [];
  readonly #ids = new Set<string>();
  readonly #byKey = new Map<string | undefined, OpenTurn>();
  /** By the record that a turn goes on from, that turn's index. */
  readonly #following = new Map<string, number>();

  begin({ id, prompt, at, key, follows }: Extract<Deed, { kind: 'turn' }>): void {
    if (this.#ids.has(id)) return;
    this.#ids.add(id);
    if (follows !== undefined) {
      for (const turn of this.all.slice(this.#following.get(follows) ?? Infinity)) turn.isRewound = true;
      this.#following.set(follows, this.all.length);
    }
    const turn = { number: this.all.length + 1, id, prompt, at, shellCommands: 0, isRewound: false };
    this.all.push(turn);
    if (key !== undefined) this.#byKey.set(key, turn);
  }

  rewind(count: number): void {
    const standing = this.all.filter(({ isRewound }) => !isRewound);
    for (const turn of standing.slice(Math.max(0, standing.length - count))) turn.isRewound = true;
  }

  /** A subagent's own transcript has work and no turn of the user's. */
  latest(): OpenTurn {
    const first = { number: 1, id: '', prompt: '', shellCommands: 0, isRewound: false };
    if (this.all.length === 0) this.all.push(first);
    return this.all.at(-1) ?? first;
  }

  /** The turn that started a subagent, else the one in which it did this. */
  find(key: string | undefined, at: number): OpenTurn {
    return this.#byKey.get(key) ?? this.all.findLast((turn) => (turn.at ?? 0) <= at) ?? this.latest();
  }
}
