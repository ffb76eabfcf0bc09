import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../../shared/model';
import type { Outcomes } from '../../restore/outcomes';
import { resultsOf } from '../../restore/results';
import type { ThisWindow } from '../../windows/thisWindow';
import { mostRecentFirst } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { confirm } from '../notify';
import type { Opener } from './opener';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly outcomes: Outcomes;
  readonly targets: Targets;
  readonly opener: Opener;
}

type Names =
  | 'createWorkspace'
  | 'activateWorkspace'
  | 'closeWorkspace'
  | 'retryRestore'
  | 'dismissRestoreReport'
  | 'recoverWorkspace'
  | 'discardDamagedWorkspace';

const terminalIdsOf = ({ terminals }: Workspace): string[] => terminals.map(({ id }) => id);

export function workspaceCommands(parts: Parts): Handlers<Names> {
  const { store, window, outcomes, targets, opener } = parts;

  /** With nothing left to open in the active workspace, the user must mean another. */
  function workspaceToActivate(reference: string | undefined): Promise<Workspace | undefined> {
    const complete = targets.active?.terminals.every(({ id }) => window.get(id));
    const another = reference === undefined && complete && store.workspaces.length > 1;
    return another ? targets.pickWorkspace() : targets.workspace(reference);
  }

  return {
    async createWorkspace({ name }) {
      await targets.create(name);
    },

    async activateWorkspace(argument) {
      const workspace = await workspaceToActivate(argument.workspace);
      if (!workspace) return;
      window.setActiveWorkspace(workspace.id);
      const ids = terminalIdsOf(workspace).filter((id) => !window.get(id));
      await opener.open(workspace, ids, (restorer) => restorer.restore(ids));
    },

    async closeWorkspace(argument) {
      const workspace = await targets.workspace(argument.workspace);
      if (!workspace) return;
      const question = l10n.t('Close the workspace "{0}"?', workspace.name);
      const detail = l10n.t(
        'Its terminals close and what runs in them stops. Activating it brings them back, with their conversations.',
      );
      if (!(await confirm(question, detail, l10n.t('Close Workspace')))) return;
      await store.flush();
      const ids = terminalIdsOf(store.get(workspace.id) ?? workspace);
      for (const id of ids) window.close(id);
      outcomes.dismiss(ids);
      if (window.activeWorkspaceId === workspace.id) {
        const stillOpen = mostRecentFirst(store.workspaces).find(({ terminals }) =>
          terminals.some(({ id }) => window.get(id)),
        );
        window.setActiveWorkspace(stillOpen?.id);
      }
    },

    async retryRestore(argument) {
      const workspace = await targets.workspace(argument.workspace);
      if (!workspace) return;
      const ids = resultsOf(terminalIdsOf(workspace), parts)
        .filter(({ progress }) => progress.state === 'failed' || progress.state === 'declined')
        .map(({ terminal }) => terminal.id);
      await opener.open(workspace, ids, (restorer) => restorer.relaunch(ids));
    },

    async dismissRestoreReport(argument) {
      const workspace = await targets.workspace(argument.workspace);
      if (workspace) outcomes.dismiss(terminalIdsOf(workspace));
    },

    recoverWorkspace: ({ workspace }) => store.manage((files) => files.recover(workspace)),
    discardDamagedWorkspace: ({ workspace }) => store.manage((files) => files.discardLastGood(workspace)),
  };
}
