import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import { findTerminalAgent } from '../agents';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { SessionIdentifier } from '../sessions/identifier';
import type { LiveSessions } from '../sessions/liveSessions';
import type { AgentStates } from '../sessions/state/agentStates';
import { describeClosing } from '../sessions/state/describeClosing';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import type { Outcomes } from '../terminals/outcomes';
import { busyMessage } from '../terminals/progress';
import { goToWindow } from '../windows/goToWindow';
import type { OtherWindows } from '../windows/otherWindows';
import type { Shells } from '../windows/shells';
import { unstartedOf } from '../windows/terminalState';
import type { ThisWindow } from '../windows/thisWindow';
import { inWorkspace, onTerminal } from '../workspaces/arguments';
import { mostRecentFirst, terminalIdsOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import type { Opener } from './opener';
import { resultsOf } from './results';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly shells: Shells;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly heldAgents: Pick<HeldAgents, 'stop'>;
  readonly identifier: SessionIdentifier;
  readonly outcomes: Outcomes;
  readonly targets: Targets;
  readonly opener: Opener;
  readonly ui: Ui;
}

/** Opening and closing workspaces and their terminals. */
export function activationActions(parts: Parts): Actions {
  const {
    store,
    window,
    otherWindows,
    liveSessions,
    agentStates,
    identifier,
    outcomes,
    targets,
    opener,
    ui,
  } = parts;
  const isOpenHere = ({ terminals }: Workspace): boolean => terminals.some(({ id }) => window.shown(id));
  const latestIdsOf = (workspace: Workspace): string[] => terminalIdsOf(store.get(workspace.id) ?? workspace);
  const staysClosed = (id: string): boolean => {
    const terminal = store.locate(id)?.terminal;
    return terminal?.kind === 'agent' && (terminal.asleep === true || !findTerminalAgent(terminal.agent));
  };
  const needsOpening = (id: string): boolean => {
    const open = window.shown(id);
    return open ? unstartedOf(open) === 'abandoned' : !staysClosed(id);
  };

  async function whatClosingDoes(workspace: Workspace): Promise<string> {
    await Promise.all([otherWindows.refresh(), liveSessions.refresh()]);
    return describeClosing(latestIdsOf(workspace).flatMap((id) => agentStates.ofTerminal(id) ?? []));
  }

  /** With nothing left to open in the active workspace, the user must mean another. */
  function workspaceToActivate(reference: string | undefined): Promise<Workspace | undefined> {
    const complete = targets.active?.terminals.every(({ id }) => !needsOpening(id));
    const another = reference === undefined && complete && store.workspaces.length > 1;
    return another ? targets.pickWorkspace() : targets.workspace(reference);
  }

  async function mayOpenInThisWindow(workspace: Workspace): Promise<boolean> {
    await otherWindows.refresh();
    const owner = otherWindows.ownerOf(terminalIdsOf(workspace), workspace.id);
    if (!owner || isOpenHere(workspace)) return true;
    const detail = l10n.t('Opening it here brings back only the terminals that are not open there.');
    if (owner.elsewhere !== undefined) {
      const question = l10n.t('"{0}" is open on another machine, {1}.', workspace.name, owner.elsewhere);
      return ui.confirm(question, detail, l10n.t('Open anyway'));
    }
    const answer = await ui.choose(l10n.t('"{0}" is open in another window.', workspace.name), detail, {
      go: l10n.t('Go to that window'),
      open: l10n.t('Open anyway'),
    });
    if (answer === 'go') await goToWindow(ui, owner, { terminals: terminalIdsOf(workspace) });
    return answer === 'open';
  }

  async function makeWayFor(workspace: Workspace): Promise<boolean> {
    const current = targets.active;
    if (!current || current.id === workspace.id || !isOpenHere(current)) return true;
    const answer = await ui.choose(
      l10n.t('Close "{0}" before opening "{1}"?', current.name, workspace.name),
      await whatClosingDoes(current),
      { close: l10n.t('Close and open'), keep: l10n.t('Keep both') },
    );
    if (answer === 'close') await close(current);
    return answer !== undefined;
  }

  async function close(workspace: Workspace): Promise<void> {
    await identifier.sweep(latestIdsOf(workspace));
    await store.flush();
    const ids = latestIdsOf(workspace);
    const unseen = ids.filter((id) => agentStates.ofTerminal(id)?.unseenIn === id);
    for (const id of ids) window.close(window.get(id));
    outcomes.dismiss(ids);
    if (window.activeWorkspaceId === workspace.id) {
      window.setActiveWorkspace(mostRecentFirst(store.workspaces).find(isOpenHere)?.id);
    }
    if (unseen.length > 0) await parts.heldAgents.stop(unseen);
  }

  /** Its start command then gets a new shell. The old one may have moved, or hold a half-written line. */
  async function closeIfCommandStopped(id: string): Promise<void> {
    const open = window.get(id);
    if (!open?.shell || agentStates.ofTerminal(id)?.remedy !== 'run') return;
    if (await parts.shells.isBusy(open.shell)) throw new Error(busyMessage(open));
    window.close(open);
  }

  return {
    activateWorkspace: action({
      title: 'Activate Workspace',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'workspace', when: 'canActivate', group: '1_open' }],
      argument: inWorkspace,
      async run(argument) {
        const workspace = await workspaceToActivate(argument.workspace);
        if (!workspace || !(await mayOpenInThisWindow(workspace)) || !(await makeWayFor(workspace))) return;
        window.setActiveWorkspace(workspace.id);
        const ids = latestIdsOf(workspace).filter(needsOpening);
        await opener.open(workspace, ids);
      },
    }),

    closeWorkspace: action({
      title: 'Close Workspace',
      inPalette: 'hasOpenWorkspace',
      menus: [{ on: 'workspace', when: 'isOpen', group: '9_close@1' }],
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspace(argument.workspace);
        if (!workspace) return;
        const question = l10n.t('Close the workspace "{0}"?', workspace.name);
        if (await ui.confirm(question, await whatClosingDoes(workspace), l10n.t('Close Workspace')))
          await close(workspace);
      },
    }),

    retryRestore: action({
      title: 'Retry Terminals That Did Not Open',
      inPalette: 'hasFailedLaunch',
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspace(argument.workspace);
        if (!workspace) return;
        const ids = resultsOf(terminalIdsOf(workspace), parts)
          .filter(({ progress }) => progress.state === 'failed' || progress.state === 'declined')
          .map(({ terminal }) => terminal.id);
        await opener.open(workspace, ids, { way: 'relaunch' });
      },
    }),

    dismissRestoreReport: action({
      title: 'Dismiss Restore Report',
      inPalette: false,
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspace(argument.workspace);
        if (workspace) outcomes.dismiss(terminalIdsOf(workspace));
      },
    }),

    activateTerminal: action({
      title: 'Activate This Terminal Only',
      inPalette: false,
      menus: [{ on: 'agent', when: 'canOpen', group: '1_open@2' }],
      argument: onTerminal,
      async run(argument) {
        const found = await targets.terminal(argument);
        if (!found) return;
        await closeIfCommandStopped(found.terminal.id);
        await opener.openAndFocus(found, 'start');
      },
    }),

    focusTerminal: action({
      title: 'Go to Terminal',
      inPalette: false,
      menus: [{ on: 'agent', when: 'isOpen && !unseen', group: '1_open@1' }],
      secondClick: 'runs',
      argument: onTerminal,
      async run(argument) {
        const found = await targets.terminal(argument);
        if (found) await opener.goTo(found);
      },
    }),
  };
}
