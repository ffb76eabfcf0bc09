import * as z from 'zod';
import { type Block, endsLine, recordIn } from '../../system/lines';
import type { Tree } from '../droppedRecords';
import { lenient } from '../lenient';
import type { Dropped } from '../logs';
import { Timestamp } from '../timestamp';

const Link = z.object({
  uuid: z.string(),
  /** Null for the first record, and where a compaction starts afresh. */
  parentUuid: lenient(z.string().nullable()),
  logicalParentUuid: lenient(z.string()),
  type: lenient(z.string()),
  isSidechain: lenient(z.boolean()),
  isMeta: lenient(z.boolean()),
  timestamp: lenient(Timestamp),
  turnPosition: lenient(z.object({ promptIndex: z.number() })),
});
type Link = z.infer<typeof Link>;

export const UUID_KEY = '"uuid":"';
const LEADING_PARENT = /^\{"parentUuid":"([\w-]+)"/;

interface TreeNode {
  readonly offset: number;
  readonly parent: TreeNode | undefined;
  readonly isPrompt: boolean;
}

/**
 * How a transcript's records descend from each other. A rewind leaves no record: the next prompt names an
 * earlier parent. After a compaction, records can be written a second time.
 */
export class RecordTree implements Tree {
  reachesBack = false;

  readonly #nodes = new Map<string, TreeNode>();
  readonly #repeated = new Set<number>();
  #rewound: ReadonlySet<number> | undefined;
  #first: TreeNode | undefined;
  #last: TreeNode | undefined;
  #lastPrompt: TreeNode | undefined;
  #lastPromptAt = -Infinity;
  #justRepeated: string | undefined;

  add(line: Block): void {
    const isInput = !line.bytes.includes('"tool_result"') && line.bytes.includes('"type":"user"');
    const link = (isInput ? undefined : skim(line)) ?? recordIn(Link, line);
    if (!link) return;
    if (this.#nodes.has(link.uuid)) {
      this.#repeated.add(line.offset);
      this.#justRepeated = link.uuid;
      return;
    }
    const isPrompt = isInput && link.type === 'user' && !link.isSidechain && !link.isMeta;
    const node = { offset: line.offset, parent: this.#parentOf(link, isPrompt), isPrompt };
    this.#nodes.set(link.uuid, node);
    this.#first ??= node;
    this.#last = node;
    this.#justRepeated = this.#rewound = undefined;
    if (!isPrompt) return;
    const at = link.timestamp ?? this.#lastPromptAt;
    this.reachesBack ||= at < this.#lastPromptAt;
    [this.#lastPrompt, this.#lastPromptAt] = [node, at];
  }

  droppedAt(offset: number): Dropped | undefined {
    if (this.#repeated.has(offset)) return 'repeated';
    return (this.#rewound ??= this.#findRewound()).has(offset) ? 'rewound' : undefined;
  }

  /** Where the link is broken, a record follows the one before it, so that damage hides nothing. */
  #parentOf({ parentUuid, logicalParentUuid, turnPosition }: Link, isPrompt: boolean): TreeNode | undefined {
    const uuid = parentUuid ?? logicalParentUuid;
    const startsOver = parentUuid === null && uuid === undefined && turnPosition?.promptIndex === 1;
    if (startsOver && isPrompt) {
      this.reachesBack = true;
      return this.#first?.isPrompt ? undefined : this.#last;
    }
    if (uuid === undefined || uuid === this.#justRepeated) return this.#last;
    this.reachesBack ||= this.#last !== undefined && !this.#nodes.has(uuid);
    return this.#nodes.get(uuid) ?? this.#last;
  }

  /** Parallel tool calls branch too, so only a prompt can begin a branch that was taken back. */
  #findRewound(): Set<number> {
    const standing = new Set<TreeNode>();
    for (let node = this.#lastPrompt; node; node = node.parent) standing.add(node);
    const rewound = new Set<number>();
    for (const node of this.#nodes.values()) {
      const { offset, parent, isPrompt } = node;
      if (!standing.has(node) && (isPrompt || (parent && rewound.has(parent.offset)))) rewound.add(offset);
    }
    return rewound;
  }
}

/** Most lines need no parsing: they start with their parent, and hold one uuid. */
function skim(line: Block): Link | undefined {
  const { bytes } = line;
  const parentUuid = LEADING_PARENT.exec(bytes.toString('latin1', 0, 64))?.[1];
  const key = bytes.indexOf(UUID_KEY);
  const start = key + UUID_KEY.length;
  if (parentUuid === undefined || key < 0 || !endsLine(line) || bytes.includes(UUID_KEY, start))
    return undefined;
  return { parentUuid, uuid: bytes.toString('latin1', start, bytes.indexOf('"', start)) };
}
