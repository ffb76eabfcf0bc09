import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import { DEFAULT_MINUTES } from '../../shared/snapshots';
import { action, type Actions } from '../system/action';
import { shortList } from '../system/text';
import { TRASH_DAYS } from '../system/trash';
import type { Ui } from '../system/ui';
import { FilePath, nothing, Reference } from '../workspaces/arguments';
import { sameName } from '../workspaces/lookup';
import type { Targets } from '../workspaces/targets';
import { type BrowserParts, describeSnapshot, labelOf, snapshotIdOf } from './browser';
import { keepRows, type ParsedSnapshot, rowsOf } from './format';
import { RestoreItem } from './items';
import type { SnapshotOpener } from './opener';
import type { Recovery } from './recovery/recovery';
import { readSnapshot, type StoredSnapshot } from './store';
import { takeSnapshot } from './take';
import type { SnapshotTerminals } from './toWorkspace';

interface Parts {
  readonly snapshots: BrowserParts;
  readonly recovery: Recovery;
  readonly snapshotTerminals: SnapshotTerminals;
  readonly snapshotOpener: SnapshotOpener;
  readonly targets: Targets;
  readonly ui: Ui;
}

const inSnapshot = z.strictObject({
  file: FilePath.optional(),
  snapshot: Id.optional(),
  sessions: z.array(SessionId).optional(),
});
const FILTERS = { JSON: ['json'] };

export function snapshotActions({
  snapshots,
  recovery,
  snapshotTerminals,
  snapshotOpener,
  targets,
  ui,
}: Parts): Actions {
  const { snapshotStore } = snapshots;

  async function take(file: string): Promise<void> {
    const live = (await recovery.recorder.liveSessions()).map(({ row }) => row);
    const parts = { ...snapshots, flagSigner: await snapshots.flagSigner(), platform: process.platform };
    const { snapshot } = await takeSnapshot(live, { minutes: DEFAULT_MINUTES }, parts);
    if (snapshot.groups.length === 0)
      throw new Error(l10n.t('No session is live or recent, so nothing was saved.'));
    await snapshotStore.save(snapshot, { automatic: false, file });
    const count = rowsOf(snapshot).length;
    ui.notify(
      'info',
      file === snapshotStore.latest
        ? l10n.t('Sessions saved: {0}. The snapshot stays until you delete it.', count)
        : l10n.t('Sessions saved to {0}: {1}.', file, count),
    );
  }

  async function pickFile(): Promise<string | undefined> {
    const items = [
      ...(await snapshotStore.list()).map((each) => ({
        label: labelOf(each),
        file: each.file,
      })),
      { icon: 'folder-opened', label: l10n.t('Another file…'), file: undefined },
    ];
    const chosen = await ui.pick(items, { title: l10n.t('Which snapshot?') });
    return chosen && (chosen.file ?? ui.pickFile('open', { filters: FILTERS }));
  }

  async function withId(id: string): Promise<StoredSnapshot> {
    const stored = (await snapshotStore.list()).find((each) => snapshotIdOf(each) === id);
    if (!stored) throw new Error(l10n.t('That snapshot is gone.'));
    return stored;
  }

  async function pickDeletable(): Promise<StoredSnapshot | undefined> {
    const items = (await snapshotStore.list())
      .filter(({ deletable }) => deletable)
      .map((stored) => ({ label: labelOf(stored), stored }));
    if (items.length === 0) throw new Error(l10n.t('No snapshot has been taken by hand.'));
    return (await ui.pick(items, { title: l10n.t('Which snapshot?') }))?.stored;
  }

  async function open({
    file: given,
    snapshot: id,
  }: z.infer<typeof inSnapshot>): Promise<ParsedSnapshot | undefined> {
    const stored = id === undefined ? undefined : await withId(id);
    const file = stored?.file ?? (given === undefined ? await pickFile() : targets.path(given));
    if (file === undefined) return undefined;
    const snapshot = await readSnapshot(file);
    await snapshotStore.remember(file);
    const reasons = snapshot.badRows.map(({ reason }) => reason);
    if (reasons.length > 0 && !stored) ui.notify('warning', l10n.t('Skipped: {0}', shortList(reasons)));
    return snapshot;
  }

  async function pickSessions(snapshot: ParsedSnapshot): Promise<string[] | undefined> {
    const items = (await describeSnapshot(snapshot, snapshots)).flatMap(({ name, rows }) =>
      rows.map(({ id, title, agent, tier, plan, restorable }) => ({
        id,
        label: title,
        description: `${name} · ${agent.label} · ${tier}`,
        detail: plan,
        picked: restorable,
        group: name,
      })),
    );
    const options = { title: l10n.t('Restore which sessions?'), matchOnDescription: true };
    return (await ui.pickMany(items, options))?.map(({ id }) => id);
  }

  return {
    takeSnapshot: action({
      title: 'Take Snapshot',
      argument: z.strictObject({ file: FilePath.optional() }),
      run: ({ file }) => take(file === undefined ? snapshotStore.latest : targets.path(file)),
    }),

    saveSnapshotAs: action({
      title: 'Save Snapshot As…',
      argument: nothing,
      async run() {
        const file = await ui.pickFile('save', {
          startAt: targets.path('~/snapshot.json'),
          filters: FILTERS,
        });
        if (file !== undefined) await take(file);
      },
    }),

    deleteSnapshot: action({
      title: 'Delete Snapshot…',
      argument: z.strictObject({ snapshot: Id.optional() }),
      async run({ snapshot: id }) {
        const stored = await (id === undefined ? pickDeletable() : withId(id));
        if (!stored) return;
        if (!stored.deletable) throw new Error(l10n.t('Only a snapshot that you took can be deleted.'));
        const question = l10n.t('Delete the snapshot "{0}"?', labelOf(stored));
        const detail = l10n.t(
          '{0} moves to the trash of AI Workspace for {1} days. No conversation is deleted.',
          stored.file,
          TRASH_DAYS,
        );
        if (await ui.confirm(question, detail, l10n.t('Delete'))) await snapshotStore.delete(stored);
      },
    }),

    restoreSnapshot: action({
      title: 'Restore Snapshot…',
      argument: inSnapshot,
      async run(argument) {
        const snapshot = await open(argument);
        const ids = snapshot && (argument.sessions ?? (await pickSessions(snapshot)));
        const items =
          ids &&
          (await snapshotOpener.confirmTrust(keepRows(snapshot, ({ sessionId }) => ids.includes(sessionId))));
        if (items) await snapshotOpener.restore(items);
      },
    }),

    snapshotToWorkspace: action({
      title: 'Make Workspace from Snapshot…',
      argument: inSnapshot.extend({ project: Reference.optional() }),
      async run({ project, ...argument }) {
        const snapshot = await open(argument);
        if (!snapshot) return;
        const { sessions: ids } = argument;
        const fitting = snapshot.groups.filter(({ name, sessions }) =>
          project === undefined
            ? sessions.some(({ sessionId }) => ids?.includes(sessionId) ?? true)
            : sameName(name, project),
        );
        if (fitting.length === 0) throw new Error(l10n.t('The snapshot has no such project.'));
        const choices = fitting.map((each) => ({ label: each.name, each }));
        const group =
          fitting.length === 1
            ? fitting[0]
            : (await ui.pick(choices, { title: l10n.t('Which project?') }))?.each;
        const items = group && (await snapshotOpener.confirmTrust({ groups: [group] }));
        const [first] = items ?? [];
        if (!items || !first) return;
        const refusals = items.flatMap(({ refusal }) => refusal ?? []);
        if (refusals.length === items.length) throw new Error(shortList(refusals));
        const workspace = await snapshotTerminals.makeWorkspace(
          first.project,
          items.filter(({ refusal }) => refusal === undefined),
        );
        ui.notify('info', [l10n.t('Made the workspace "{0}".', workspace.name), ...refusals].join(' '));
      },
    }),

    /** For `ai-workspace restore`, which has settled the rows' trust itself. */
    restoreHere: action({
      viaSocket: true,
      argument: z.strictObject({ items: z.array(RestoreItem) }),
      run: ({ items }) => snapshotOpener.restore(items),
    }),
  };
}
