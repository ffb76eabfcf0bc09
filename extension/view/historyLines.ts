import type { Heading, HistoryView, SessionFilter } from '../../shared/sessions';
import { paced } from '../system/pace';

/** What History needs to know of a conversation to place it. */
export interface Placed {
  readonly id: string;
  readonly agent: string;
  readonly updatedAt: number;
  readonly project?: { readonly id: string; readonly label: string };
}

export interface Marks {
  isLive(id: string): boolean;
  isPinned(id: string): boolean;
  isHidden(id: string): boolean;
}

export interface Arranged<Entry> {
  readonly lines: readonly (Heading | Entry)[];
  readonly count: number;
  readonly hiddenCount: number;
}

type Group<Entry> = Pick<Heading, 'id' | 'kind' | 'name'> & { readonly entries: Entry[] };

const DAY_MS = 86_400_000;
const PER_STEP = 500;

/** `entries` come newest first, and so do the groups after the hidden and the pinned ones. */
export async function arrangeHistory<Entry extends Placed>(
  entries: readonly Entry[],
  view: HistoryView,
  marks: Marks,
): Promise<Arranged<Entry>> {
  const hidden: Group<Entry> = { id: 'hidden', kind: 'hidden', name: '', entries: [] };
  const pinned: Group<Entry> = { id: 'pinned', kind: 'pinned', name: '', entries: [] };
  const others = new Map<string | number, Group<Entry>>();
  const dayOf = dayCounter(view.zoneOffset);
  function groupOf({ project, updatedAt }: Entry): Group<Entry> {
    const key = view.groupBy === 'day' ? dayOf(updatedAt) : (project?.id ?? '');
    let group = others.get(key);
    if (!group) {
      const name = typeof key === 'number' ? dateOf(key) : (project?.label ?? '');
      group = { id: `${view.groupBy} ${key}`, kind: view.groupBy, name, entries: [] };
      others.set(key, group);
    }
    return group;
  }

  let count = 0;
  const pace = paced();
  for (const [index, entry] of entries.entries()) {
    if (index % PER_STEP === 0) await pace();
    if (marks.isLive(entry.id) || !passes(entry, view.filter)) continue;
    const group = marks.isHidden(entry.id) ? hidden : marks.isPinned(entry.id) ? pinned : groupOf(entry);
    group.entries.push(entry);
    if (group !== hidden) count++;
  }
  const foldedIds = new Set(view.folded);
  const lines: (Heading | Entry)[] = [];
  for (const { entries: members, ...group } of [
    ...(view.withHidden ? [hidden] : []),
    pinned,
    ...others.values(),
  ]) {
    const folded = foldedIds.has(group.id);
    if (members.length > 0) lines.push({ ...group, count: members.length, folded });
    if (!folded) for (const member of members) lines.push(member);
  }
  return { lines, count, hiddenCount: hidden.entries.length };
}

function passes(entry: Placed, { project, agent, since = -Infinity }: SessionFilter): boolean {
  return (
    (project === undefined || entry.project?.id === project) &&
    (agent === undefined || entry.agent === agent) &&
    entry.updatedAt >= since
  );
}

/** Counts days on the page's calendar. Only of our own zone do we know when its clocks were changed. */
function dayCounter(zoneOffset: number | undefined): (time: number) => number {
  const fixed = zoneOffset === new Date().getTimezoneOffset() ? undefined : zoneOffset;
  return (time) => Math.floor((time - (fixed ?? new Date(time).getTimezoneOffset()) * 60_000) / DAY_MS);
}

function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().replace(/T.*/, '');
}
