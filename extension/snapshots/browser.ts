import { basename, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { SnapshotGroup, SnapshotList, SnapshotsState } from '../../shared/snapshots';
import { labelOfAgent } from '../agents';
import type { TranscriptBackup } from '../history/kept/backup';
import { digestOf } from '../system/digest';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import type { FlagSigner } from './flagSigner';
import { type Snapshot, tierInWords, titleOf } from './format';
import { itemsOf } from './items';
import { planItems, type PlanParts, verdictInWords } from './plan';
import { readSnapshot, type SnapshotStore, type StoredSnapshot } from './store';

export interface BrowserParts extends PlanParts {
  readonly snapshotStore: SnapshotStore;
  readonly flagSigner: () => Promise<FlagSigner>;
  readonly backup: TranscriptBackup;
  readonly reportError: ReportError;
}

/** A page names a snapshot by this, and so can name no other file. */
export function snapshotIdOf({ file }: StoredSnapshot): string {
  return digestOf(file, 16);
}

export function labelOf({ file, kind, savedAt }: StoredSnapshot): string {
  const names = {
    latest: l10n.t('Latest'),
    earlier: l10n.t('Earlier'),
    manual: l10n.t('Taken by hand'),
    'before-crash': l10n.t('Before the last stop'),
    named: basename(file),
  };
  return `${names[kind]} · ${new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`;
}

/** Each row with what restoring it would do. */
export async function describeSnapshot(
  { groups }: Pick<Snapshot, 'groups'>,
  parts: BrowserParts,
): Promise<SnapshotGroup[]> {
  const itemParts = { ...parts, flagSigner: await parts.flagSigner(), homes: parts.history.homes() };
  const items = await itemsOf({ groups }, false, itemParts);
  const plan = (await planItems(items, parts)).values();
  return groups.map(({ name, tabColor: colour, sessions }) => ({
    name,
    colour,
    rows: sessions.flatMap((row) => {
      const planned = plan.next().value;
      if (!planned) return [];
      const agent = labelOfAgent(row.agent);
      // Trust can still turn a refusal round.
      const restorable =
        planned.launch !== undefined ||
        (planned.item.refusal !== undefined && !itemParts.flagSigner.hasSignedFlags(row));
      return {
        id: row.sessionId,
        agent,
        title: titleOf(row),
        tier: tierInWords(row),
        plan: verdictInWords(planned.verdict),
        restorable,
      };
    }),
  }));
}

/** The snapshots that one page shows. It exists only while they are in sight. */
export class SnapshotBrowser implements Disposable {
  readonly #subscriptions: Disposable;
  readonly #watcher: PathWatcher;
  #wanted: string | undefined;
  #snapshotStore: SnapshotList | null = null;
  #disposed = false;

  constructor(
    private readonly parts: BrowserParts,
    private readonly onChange: () => void,
  ) {
    const load = (): void => this.select(this.#wanted);
    this.#watcher = new PathWatcher(load, parts.reportError);
    this.#subscriptions = disposeTogether(
      parts.liveSessions.onDidChangeIds(load),
      parts.backup.onDidChange(load),
      this.#watcher,
    );
  }

  get state(): SnapshotsState {
    return { snapshots: this.#snapshotStore };
  }

  select(id: string | undefined): void {
    this.#wanted = id;
    this.#load().catch(this.parts.reportError);
  }

  dispose(): void {
    this.#disposed = true;
    this.#subscriptions.dispose();
  }

  readonly #load = coalesce(async () => {
    const { snapshotStore, backup } = this.parts;
    const all = await snapshotStore.list();
    const selected = all.find((each) => snapshotIdOf(each) === this.#wanted) ?? all[0];
    this.#watcher.watchOnly([
      snapshotStore.folder,
      join(snapshotStore.folder, 'manual'),
      ...(selected ? [selected.file] : []),
    ]);
    let content: Pick<SnapshotList, 'groups' | 'problems'> = { groups: [], problems: [] };
    try {
      const snapshot = selected && (await readSnapshot(selected.file));
      if (snapshot)
        content = {
          groups: await describeSnapshot(snapshot, this.parts),
          problems: snapshot.badRows.map(({ reason }) => reason),
        };
    } catch (error) {
      content = { groups: [], problems: [messageOf(error)] };
    }
    this.#snapshotStore = {
      ...content,
      all: all.map((each) => ({ id: snapshotIdOf(each), label: labelOf(each), deletable: each.deletable })),
      selected: selected && snapshotIdOf(selected),
      kept: backup.state.kept,
    };
    if (!this.#disposed) this.onChange();
  });
}
