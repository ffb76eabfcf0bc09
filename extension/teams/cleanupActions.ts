import { basename } from 'node:path';
import * as l10n from '@vscode/l10n';
import { withInvisiblesShown } from '../../shared/invisibles';
import { type AuditEntry, type AuditLog, NO_WORKSPACE } from '../messages/auditLog';
import { action, type Actions } from '../system/action';
import { messageOf } from '../system/errors';
import { quotedList, shortened, shortList } from '../system/text';
import type { PickItem, Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import { inWorkspace } from '../workspaces/arguments';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { planCleanup } from '../worktrees/planCleanup';
import type { WorktreePreparer } from '../worktrees/preparer';
import type { Listed, WorktreeCleanup } from './worktreeCleanup';

interface Parts {
  readonly worktrees: WorktreePreparer;
  readonly targets: Targets;
  readonly store: WorkspaceStore;
  readonly cleanup: WorktreeCleanup;
  readonly audit: AuditLog;
  readonly editor: Editor;
  readonly ui: Ui;
}

/** A dialog cannot scroll, so more files than this are shown in a list before it. */
const MOST_NAMED = 30;
const TASK_SHOWN = 80;

export function cleanupActions({ store, worktrees, cleanup, targets, audit, editor, ui }: Parts): Actions {
  async function foldersFor(reference: string | undefined): Promise<string[]> {
    const named = reference === undefined ? undefined : await targets.workspace(reference);
    const saved = (named ? [named] : store.workspaces).flatMap(({ terminals }) =>
      terminals.map(({ cwd }) => cwd),
    );
    return [...saved, ...editor.folders()];
  }

  /** In the log of each workspace that has a terminal in the worktree, or else in the active one's. */
  async function record({ terminals }: Listed, entry: Omit<AuditEntry, 'at'>): Promise<void> {
    const ids = new Set(terminals.map(({ workspace }) => workspace.id));
    for (const id of ids.size > 0 ? ids : [targets.active?.id ?? NO_WORKSPACE]) await audit.record(id, entry);
  }

  async function refuse(listed: Listed, why: string): Promise<void> {
    const text = l10n.t('{0} was not removed. {1}', listed.facts.path, why);
    await record(listed, { event: 'refusal', text: `cleanWorktrees: ${text}` });
    ui.notify('warning', text);
  }

  async function remove(listed: Listed): Promise<void> {
    const { path, branch = '', ignored } = listed.facts;
    try {
      const whyBranchStays = await cleanup.remove(listed);
      const text =
        whyBranchStays === undefined
          ? l10n.t('Removed {0}.', path)
          : l10n.t('Removed {0}. The branch {1} stays: {2}', path, branch, whyBranchStays);
      await record(listed, { event: 'removal', text, files: ignored });
      ui.notify(whyBranchStays === undefined ? 'info' : 'warning', text);
    } catch (error) {
      await refuse(listed, messageOf(error));
    }
  }

  return {
    cleanWorktrees: action({
      title: 'Clean Worktrees…',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'team', group: '9_close' }],
      argument: inWorkspace,
      async run(argument) {
        worktrees.refuseRestricted();
        const { all, problems } = await ui.progress(l10n.t('Looking at worktrees'), async () =>
          cleanup.list(await foldersFor(argument.workspace)),
        );
        for (const problem of problems) ui.notify('warning', problem);
        if (all.length === 0) {
          if (problems.length === 0) ui.notify('info', l10n.t('There is no worktree to clean.'));
          return;
        }
        const title = l10n.t('Which worktrees should go?');
        const picked = (await ui.pickMany(all.map(itemOf), { title })) ?? [];
        const going: Listed[] = [];
        for (const { listed } of picked) {
          const { action: verdict, state } = planCleanup(listed.facts);
          if (verdict === 'refuse') await refuse(listed, state);
          else if (await acceptsLongList(listed, ui)) going.push(listed);
          else return;
        }
        if (going.length === 0) return;
        const question =
          going.length === 1
            ? l10n.t('Remove this worktree?')
            : l10n.t('Remove these {0} worktrees?', going.length);
        if (!(await ui.confirm(question, going.map(consequencesOf).join('\n\n'), l10n.t('Remove')))) return;
        for (const listed of going) await remove(listed);
      },
    }),
  };
}

async function acceptsLongList(
  { facts: { path, ignored, links, reflogOnly } }: Listed,
  ui: Ui,
): Promise<boolean> {
  if (Math.max(ignored.length, links.length, reflogOnly.length) <= MOST_NAMED) return true;
  const items = [...ignored, ...links, ...reflogOnly].map((file) => ({ label: withInvisiblesShown(file) }));
  const title = l10n.t('These would be deleted with {0}', basename(path));
  const placeholder = l10n.t('Press Enter to go on, or Escape to keep them.');
  return (await ui.pick(items, { title, placeholder, staysOpen: true })) !== undefined;
}

function itemOf(listed: Listed): PickItem & { listed: Listed } {
  const { path } = listed.facts;
  const { action, state } = planCleanup(listed.facts);
  const hasTask = listed.tasks.length > 0;
  const icon = action === 'refuse' ? 'lock' : hasTask ? 'warning' : 'git-branch';
  return {
    listed,
    icon,
    label: basename(path),
    description: listed.repository,
    detail: hasTask ? `${l10n.t('It has an open task.')} ${state}` : state,
  };
}

function consequencesOf({ facts, terminals, tasks }: Listed): string {
  const { path, branch = '', ignored, links, reflogOnly } = facts;
  const cleanup = planCleanup(facts);
  const lines = [
    path,
    ...tasks.map(({ toName, text }) =>
      l10n.t(
        'This open task of "{0}" is cancelled: {1}',
        toName,
        shortened(text.replace(/\s+/g, ' '), TASK_SHOWN),
      ),
    ),
    ignored.length > 0 &&
      l10n.t('Deleted for good, since Git does not keep them: {0}', shortList(ignored, MOST_NAMED)),
    reflogOnly.length > 0 &&
      l10n.t(
        'Deleted for good, since only the reflog of a submodule has these commits: {0}',
        shortList(reflogOnly, MOST_NAMED),
      ),
    links.length > 0 &&
      l10n.t('These links go, and what they lead to stays: {0}', shortList(links, MOST_NAMED)),
    cleanup.state,
    cleanup.action === 'remove' && cleanup.deletesBranch && l10n.t('The branch {0} is deleted.', branch),
    terminals.length > 0 &&
      l10n.t(
        '{0} will leave the workspace. Conversations stay in History.',
        quotedList(terminals.map(({ terminal }) => terminalTitle(terminal))),
      ),
  ];
  return lines.flatMap((line) => (line ? withInvisiblesShown(line) : [])).join('\n');
}
