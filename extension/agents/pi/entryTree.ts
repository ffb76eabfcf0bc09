import { type Block, endsLine, headOf, jsonIn, linesFromEnd, readBlocks } from '../../system/lines';
import { DroppedRecords, type Tree } from '../droppedRecords';
import { asFields, asText, type Fields } from '../fields';
import { costOf, type Dropped, SEARCH_BYTES } from '../logs';

// Each entry names its parent. `/tree` leaves no record of a move: the next entry names an earlier parent. As in
// Pi, the conversation is the branch that ends with the file's last entry. Session version 1 has no ids.

const PARENT_KEY = '"parentId":';
const LEADING_LINK = /^\{"type":"\w+","id":"([\w-]+)","parentId":(?:null|"([\w-]+)")/;

interface Link {
  readonly id: string;
  /** Undefined for a root. */
  readonly parentId: string | undefined;
}

/** An extension's entries, and those migrated from version 1, have their ids last and must be parsed. */
function linkOf(line: Block): Link | undefined {
  const [, leadingId, leadingParent] = (endsLine(line) ? LEADING_LINK.exec(headOf(line)) : null) ?? [];
  if (leadingId !== undefined) return { id: leadingId, parentId: leadingParent };
  const { id, parentId } = asFields(jsonIn(line));
  return typeof id === 'string' && parentId !== undefined ? { id, parentId: asText(parentId) } : undefined;
}

interface TreeNode {
  readonly offset: number;
  readonly parent: TreeNode | undefined;
}

class EntryTree implements Tree {
  reachesBack = false;

  readonly #nodes = new Map<string, TreeNode>();
  readonly #rewound = new Set<number>();
  #last: TreeNode | undefined;

  add(line: Block): void {
    const link = linkOf(line);
    if (!link) return;
    const { id, parentId } = link;
    const named = parentId === undefined ? undefined : this.#nodes.get(parentId);
    // Where the link is broken, an entry follows the one before it, so that damage hides nothing.
    const isBroken = parentId !== undefined && !named;
    this.reachesBack ||= isBroken && this.#last !== undefined;
    const parent = isBroken ? this.#last : named;
    this.#moveTo(parent);
    this.#nodes.set(id, (this.#last = { offset: line.offset, parent }));
  }

  droppedAt(offset: number): Dropped | undefined {
    return this.#rewound.has(offset) ? 'rewound' : undefined;
  }

  /** The target may be on a branch that was left earlier, which then stands again. */
  #moveTo(target: TreeNode | undefined): void {
    let shared = target;
    while (shared && this.#rewound.delete(shared.offset)) shared = shared.parent;
    for (let left = this.#last; left && left !== shared; left = left.parent) this.#rewound.add(left.offset);
  }
}

export function rewoundEntries(): DroppedRecords {
  return new DroppedRecords(() => new EntryTree(), PARENT_KEY);
}

/** The entries of the current branch that are near the file's end, the newest first. */
export async function* lastEntries(file: string): AsyncGenerator<Fields> {
  let budget = SEARCH_BYTES;
  let wanted: string | undefined;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    for (const line of linesFromEnd(block)) {
      const link = linkOf(line);
      if (wanted !== undefined && link?.id !== wanted) continue;
      yield asFields(jsonIn(line));
      if (link && link.parentId === undefined) return;
      wanted = link?.parentId;
    }
    if ((budget -= costOf(block)) < 0) return;
  }
}
