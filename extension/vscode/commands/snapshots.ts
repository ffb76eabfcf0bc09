import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument } from '../../../shared/commands';
import { DEFAULT_MINUTES } from '../../../shared/snapshots';
import type { Recovery } from '../../snapshots/recovery/recovery';
import { type BrowserParts, describeSnapshot, snapshotIdOf, labelOf } from '../../snapshots/browser';
import { keepRows, type ParsedSnapshot, rowsOf } from '../../snapshots/format';
import type { SnapshotTerminals } from '../../snapshots/toWorkspace';
import { readSnapshot, type StoredSnapshot } from '../../snapshots/store';
import { takeSnapshot } from '../../snapshots/take';
import { shortList } from '../../system/text';
import { TRASH_DAYS } from '../../system/trash';
import { sameName } from '../../workspaces/lookup';
import { confirm, notify } from '../notify';
import { withoutIcons } from '../text';
import { fullPath } from '../typedPath';
import type { Handlers } from './register';
import type { SnapshotOpener } from './snapshotOpener';

interface Parts {
  readonly snapshots: BrowserParts;
  readonly recovery: Recovery;
  readonly snapshotTerminals: SnapshotTerminals;
  readonly snapshotOpener: SnapshotOpener;
}

type Names = 'takeSnapshot' | 'saveSnapshotAs' | 'restoreSnapshot' | 'snapshotToWorkspace' | 'deleteSnapshot';

const FILTERS = { JSON: ['json'] };

export function snapshotCommands({
  snapshots,
  recovery,
  snapshotTerminals,
  snapshotOpener,
}: Parts): Handlers<Names> {
  const { snapshotStore } = snapshots;

  async function take(file: string): Promise<void> {
    const live = (await recovery.recorder.liveSessions()).map(({ row }) => row);
    const parts = { ...snapshots, flagSigner: await snapshots.flagSigner(), platform: process.platform };
    const { snapshot } = await takeSnapshot(live, { minutes: DEFAULT_MINUTES }, parts);
    if (snapshot.groups.length === 0)
      throw new Error(l10n.t('No session is live or recent, so nothing was saved.'));
    await snapshotStore.save(snapshot, { automatic: false, file });
    const count = rowsOf(snapshot).length;
    notify(
      'info',
      file === snapshotStore.latest
        ? l10n.t('Sessions saved: {0}. The snapshot stays until you delete it.', count)
        : l10n.t('Sessions saved to {0}: {1}.', file, count),
    );
  }

  async function pickFile(): Promise<string | undefined> {
    const items = [
      ...(await snapshotStore.list()).map((each) => ({
        label: withoutIcons(labelOf(each)),
        file: each.file,
      })),
      { label: `$(folder-opened) ${l10n.t('Another file…')}`, file: undefined },
    ];
    const chosen = await vscode.window.showQuickPick(items, { title: l10n.t('Which snapshot?') });
    return chosen && (chosen.file ?? (await vscode.window.showOpenDialog({ filters: FILTERS }))?.[0]?.fsPath);
  }

  async function withId(id: string): Promise<StoredSnapshot> {
    const stored = (await snapshotStore.list()).find((each) => snapshotIdOf(each) === id);
    if (!stored) throw new Error(l10n.t('That snapshot is gone.'));
    return stored;
  }

  async function pickDeletable(): Promise<StoredSnapshot | undefined> {
    const items = (await snapshotStore.list())
      .filter(({ deletable }) => deletable)
      .map((stored) => ({ label: withoutIcons(labelOf(stored)), stored }));
    if (items.length === 0) throw new Error(l10n.t('No snapshot has been taken by hand.'));
    return (await vscode.window.showQuickPick(items, { title: l10n.t('Which snapshot?') }))?.stored;
  }

  async function open({
    file: given,
    snapshot: id,
  }: CommandArgument<'restoreSnapshot'>): Promise<ParsedSnapshot | undefined> {
    const stored = id === undefined ? undefined : await withId(id);
    const file = stored?.file ?? (given === undefined ? await pickFile() : fullPath(given));
    if (file === undefined) return undefined;
    const snapshot = await readSnapshot(file);
    await snapshotStore.remember(file);
    const reasons = snapshot.badRows.map(({ reason }) => reason);
    if (reasons.length > 0 && !stored) notify('warning', l10n.t('Skipped: {0}', shortList(reasons)));
    return snapshot;
  }

  async function pickSessions(snapshot: ParsedSnapshot): Promise<string[] | undefined> {
    const items = (await describeSnapshot(snapshot, snapshots)).flatMap(({ name, rows }) => [
      { label: name, kind: vscode.QuickPickItemKind.Separator, id: '' },
      ...rows.map(({ id, title, agent, tier, plan, restorable }) => ({
        id,
        label: withoutIcons(title),
        description: withoutIcons(`${name} · ${agent.label} · ${tier}`),
        detail: withoutIcons(plan),
        picked: restorable,
      })),
    ]);
    const options = {
      title: l10n.t('Restore which sessions?'),
      canPickMany: true,
      matchOnDescription: true,
    } as const;
    return (await vscode.window.showQuickPick(items, options))?.map(({ id }) => id);
  }

  return {
    takeSnapshot: ({ file }) => take(file === undefined ? snapshotStore.latest : fullPath(file)),

    async saveSnapshotAs() {
      const file = await vscode.window.showSaveDialog({
        defaultUri: vscode.Uri.file(fullPath('~/snapshot.json')),
        filters: FILTERS,
      });
      if (file) await take(file.fsPath);
    },

    async deleteSnapshot({ snapshot: id }) {
      const stored = await (id === undefined ? pickDeletable() : withId(id));
      if (!stored) return;
      if (!stored.deletable) throw new Error(l10n.t('Only a snapshot that you took can be deleted.'));
      const question = l10n.t('Delete the snapshot "{0}"?', labelOf(stored));
      const detail = l10n.t(
        '{0} moves to the trash of AI Workspace for {1} days. No conversation is deleted.',
        stored.file,
        TRASH_DAYS,
      );
      if (await confirm(question, detail, l10n.t('Delete'))) await snapshotStore.delete(stored);
    },

    async restoreSnapshot(argument) {
      const snapshot = await open(argument);
      const ids = snapshot && (argument.sessions ?? (await pickSessions(snapshot)));
      const items =
        ids && (await snapshotOpener.settle(keepRows(snapshot, ({ sessionId }) => ids.includes(sessionId))));
      if (items) await snapshotOpener.restore(items);
    },

    async snapshotToWorkspace({ project, ...argument }) {
      const snapshot = await open(argument);
      if (!snapshot) return;
      const { sessions: ids } = argument;
      const fitting = snapshot.groups.filter(({ name, sessions }) =>
        project === undefined
          ? sessions.some(({ sessionId }) => ids?.includes(sessionId) ?? true)
          : sameName(name, project),
      );
      if (fitting.length === 0) throw new Error(l10n.t('The snapshot has no such project.'));
      const choices = fitting.map((group) => ({ label: withoutIcons(group.name), group }));
      const group =
        fitting.length === 1
          ? fitting[0]
          : (await vscode.window.showQuickPick(choices, { title: l10n.t('Which project?') }))?.group;
      const items = group && (await snapshotOpener.settle({ groups: [group] }));
      const [first] = items ?? [];
      if (!items || !first) return;
      const refusals = items.flatMap(({ refusal }) => refusal ?? []);
      if (refusals.length === items.length) throw new Error(shortList(refusals));
      const workspace = await snapshotTerminals.makeWorkspace(
        first.project,
        items.filter(({ refusal }) => refusal === undefined),
      );
      notify('info', [l10n.t('Made the workspace "{0}".', workspace.name), ...refusals].join(' '));
    },
  };
}
