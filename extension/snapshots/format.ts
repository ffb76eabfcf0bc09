import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { AgentId, Id, StartedWith, StoredSessionId } from '../../shared/model';
import { TIERS } from '../../shared/snapshots';
import { agentIdFor, defaultAgent } from '../agents';
import { parseJson, parseValue } from '../system/json';
import { colourOf, projectNameOf } from './projects';

// The shape is that of terminal-workspace-snapshot's `workspace.json`, with more fields, so one reader serves both.

export const SNAPSHOT_VERSION = 1;
const MAX_ROWS = 2000;

/** PowerShell writes null or an empty text for what it does not have. */
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
const Word = z.string().trim().toLowerCase();
/** What only labels a row never costs the row. */
const Label = optional(z.string().trim()).catch(undefined);
const Colour = optional(Word.regex(/^#[0-9a-f]{6}$/)).catch(undefined);
/** PowerShell writes a list of one as the one. */
const List = z.preprocess(
  (value) => (Array.isArray(value) ? (value as unknown[]) : [value ?? []].flat()),
  z.array(z.unknown()),
);

const PrivateFlag = z.object({ flag: z.string(), privateId: Id, pass: z.enum(['path', 'text']) });

export const SnapshotSession = z.object({
  sessionId: z.string().trim().pipe(StoredSessionId),
  agent: optional(z.string().trim().pipe(AgentId)).transform((agent) => agentIdFor(agent ?? defaultAgent.id)),
  projectPath: z.string().trim().min(1),
  tabName: Label.optional(),
  summary: Label.optional(),
  /** What the agent's own files called it. A `tabName` that is neither came from the user. */
  agentTitles: z.object({ name: Label.optional(), autoTitle: Label.optional() }).optional().catch(undefined),
  tabColor: Colour.optional(),
  gitBranch: Label.optional(),
  modified: Label.optional(),
  tier: Word.pipe(z.enum(TIERS)).catch('open'),
  source: Word.pipe(z.enum(['process', 'file', 'snapshot'])).catch('file'),
  configFolder: optional(z.string()).optional(),
  flags: optional(z.array(z.union([z.string(), PrivateFlag]))).optional(),
  fullAccess: optional(z.boolean()).optional(),
  startedWith: optional(StartedWith).optional(),
  /** It had no message yet, so there is no transcript to miss. */
  blank: z.boolean().optional().catch(undefined),
  /** Proves that the flags are as we recorded them. */
  seal: Label.optional(),
  /** The same for `startedWith`. */
  startSeal: Label.optional(),
});
export type SnapshotSession = z.infer<typeof SnapshotSession>;

export interface Group {
  readonly name: string;
  readonly tabColor: string;
  readonly sessions: readonly SnapshotSession[];
}

export interface Snapshot {
  readonly version: number;
  readonly created: string | undefined;
  readonly groups: readonly Group[];
}

/** A row that cannot be restored, as far as it can be read. */
export interface BadRow {
  readonly agent: string | null;
  readonly id: string | null;
  readonly cwd: string | null;
  readonly reason: string;
}

export interface ParsedSnapshot extends Snapshot {
  readonly badRows: readonly BadRow[];
}

const Root = z.object({
  version: z.number().default(SNAPSHOT_VERSION),
  created: Label.optional(),
  groups: z.preprocess(
    (given) => (given && typeof given === 'object' ? [given].flat() : given),
    z.array(z.unknown()),
  ),
});
const GroupFields = z.object({ name: Label.optional(), tabColor: Colour.optional(), sessions: List });
const Text = z.string().nullable().catch(null);
const Remains = z
  .object({ agent: Text, sessionId: Text, projectPath: Text })
  .catch({ agent: null, sessionId: null, projectPath: null });

/** Throws if it is no snapshot. A bad row is set apart with its reason, and hides no other. */
export function parseSnapshot(text: string): ParsedSnapshot {
  const root = parseJson(Root, text);
  if (!root.ok) throw new Error(root.reason);
  const { version, created } = root.value;
  if (version > SNAPSHOT_VERSION) throw new Error(l10n.t('It was saved by a newer AI Workspace.'));
  const badRows: BadRow[] = [];
  const refuse = (given: unknown, reason: string): [] => {
    const { agent, sessionId: id, projectPath: cwd } = Remains.parse(given);
    badRows.push({ agent, id, cwd, reason });
    return [];
  };
  let count = 0;
  const groups = root.value.groups.flatMap((given, groupIndex): Group[] => {
    const group = parseValue(GroupFields, given);
    if (!group.ok) return refuse(undefined, l10n.t('Group {0}: {1}', groupIndex + 1, group.reason));
    if ((count += group.value.sessions.length) > MAX_ROWS)
      throw new Error(l10n.t('It has over {0} sessions.', MAX_ROWS));
    const sessions = group.value.sessions.flatMap((each, index) => {
      const row = parseValue(SnapshotSession, each);
      return row.ok
        ? row.value
        : refuse(each, l10n.t('Group {0}, session {1}: {2}', groupIndex + 1, index + 1, row.reason));
    });
    const [first] = sessions;
    if (!first) return [];
    const name = group.value.name ?? projectNameOf(first.projectPath);
    return [{ name, tabColor: group.value.tabColor ?? colourOf(name), sessions }];
  });
  return { version, created, groups, badRows };
}

export function rowsOf({ groups }: Pick<Snapshot, 'groups'>): SnapshotSession[] {
  return groups.flatMap(({ sessions }) => sessions);
}

export function keepRows<Each extends Pick<Snapshot, 'groups'>>(
  snapshot: Each,
  keeps: (row: SnapshotSession, group: Group) => boolean,
): Each {
  const groups = snapshot.groups.map((group) => ({
    ...group,
    sessions: group.sessions.filter((row) => keeps(row, group)),
  }));
  return { ...snapshot, groups: groups.filter(({ sessions }) => sessions.length > 0) };
}

export function wasOpen({ tier }: SnapshotSession): boolean {
  return tier === 'open' || tier === 'maybe';
}

export function titleOf({ tabName, summary, projectPath }: SnapshotSession): string {
  return tabName ?? summary ?? projectNameOf(projectPath);
}

export function tierInWords({ tier, source }: SnapshotSession): string {
  if (tier !== 'history') return tier;
  return source === 'snapshot' ? l10n.t('history, from a snapshot') : l10n.t('history, from file times');
}
