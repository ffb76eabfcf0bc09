import * as l10n from '@vscode/l10n';
import type { AgentId, AgentTerminal, StartedWith, Workspace } from '../../shared/model';
import { homeVariableFor, type Invocation, labelOfAgent, terminalAgentOf } from '../agents';
import { knownFrom, type KnownSession, resumingAgentOf } from '../history/knownSession';
import type { StoredSession } from '../history/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionNavigator } from '../sessions/navigator';
import type { PastLaunches } from '../sessions/pastLaunches';
import { environmentOf, launchOfSession } from '../sessions/processLaunch';
import type { AgentStates } from '../sessions/state/agentStates';
import type { Place } from '../sessions/state/places';
import type { SessionTarget } from '../sessions/targets';
import { waitUntil } from '../system/events';
import { isFolder } from '../system/files';
import type { Processes } from '../system/processes';
import { commandLineInFolder, shellKindOf } from '../system/shells';
import type { Ui } from '../system/ui';
import type { Adopter } from '../terminals/adoption';
import { goToWindow } from '../windows/goToWindow';
import type { Tabs } from '../windows/tabs';
import { newAgentTerminal, terminalNameFor, terminalNameFrom } from '../workspaces/create';
import { addTerminal } from '../workspaces/edits';
import { holdersOf, type Located } from '../workspaces/lookup';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { agentCommandOf } from './agentCommand';
import type { InstalledAgents } from './installed';
import type { Opener } from './opener';
import type { Visits } from './visits';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly processes: Processes;
  readonly liveSessions: LiveSessions;
  readonly pastLaunches: PastLaunches;
  readonly navigator: SessionNavigator;
  readonly agentStates: AgentStates;
  readonly installed: InstalledAgents;
  readonly adopter: Adopter;
  readonly targets: Targets;
  readonly opener: Opener;
  readonly visits: Visits;
  readonly tabs: Tabs;
  readonly userHome: string;
  readonly bundleFolder: string;
  readonly ui: Ui;
}

/** Gives any session a terminal in a workspace, so that it opens through the one restore path. */
export class SessionOpener {
  /** Ids of the sessions that are being given a terminal. A second click would give each another. */
  readonly #resuming = new Set<string>();

  constructor(private readonly parts: Parts) {}

  /** Shows a live session wherever it is, resumes a past one, and else opens its transcript. */
  async goTo({ known, live, stored }: SessionTarget): Promise<void> {
    const { agentStates, ui } = this.parts;
    const isWaiting = agentStates.ofSession(known.id)?.status === 'waiting';
    if (!live && resumingAgentOf(known)) await this.#resume(known, stored);
    else if (live && (await this.#show(live.id))) return;
    // A subagent asks in its parent's terminal.
    else if (live?.parentId !== undefined && isWaiting && (await this.#show(live.parentId))) return;
    else if (stored) await ui.open({ page: 'transcript', session: known.id });
    else
      ui.notify('info', l10n.t('This session runs outside the editor, and nothing has been said in it yet.'));
  }

  async #show(session: string): Promise<boolean> {
    const { agentStates, navigator, tabs, ui } = this.parts;
    const placeNow = (): Place | undefined => agentStates.ofSession(session)?.place;
    const isReturning = (place: Place | undefined): boolean =>
      place?.kind === 'closed-window' && place.returning;
    // Just after a reload its tab may be yet to come back.
    await waitUntil(() => !isReturning(placeNow()), agentStates.onDidChange, tabs.allArrivedAt - Date.now());
    const { place, unseenIn, title = '' } = agentStates.ofSession(session) ?? {};
    if (unseenIn !== undefined) {
      await this.parts.opener.attach(unseenIn, title);
      return true;
    }
    if (place?.kind !== 'window') return navigator.act('show', session);
    await goToWindow(ui, place.window, { session });
    return true;
  }

  /** In the terminal that has it saved, with its flags, if there is one. */
  async #resume(session: KnownSession, stored: StoredSession | undefined): Promise<void> {
    const { targets, opener } = this.parts;
    if (this.#resuming.has(session.id)) return;
    const holders = holdersOf(session.id, this.parts.store.workspaces);
    const holder = holders.find(({ workspace }) => workspace.id === targets.active?.id) ?? holders[0];
    const invocation = plainly({ kind: 'resume', id: session.id });
    this.#resuming.add(session.id);
    const found = await Promise.resolve(
      holder ??
        targets.inWorkspaceOrNew(undefined, (workspace) => this.#save(session, workspace, invocation)),
    ).finally(() => this.#resuming.delete(session.id));
    if (!found) return;
    const { workspace, terminal } = found;
    if (!holder && stored) this.parts.visits.begin(found, stored);
    // The user has just chosen it. Escape from a question about that would leave the new row empty.
    const requests = holder ? {} : { [terminal.id]: { ...invocation, onlyConfirmed: true } };
    await opener.open(workspace, [terminal.id], { way: 'relaunch', requests });
  }

  async fork(stored: StoredSession, reference: string | undefined): Promise<void> {
    const { targets, opener } = this.parts;
    const session = knownFrom(stored);
    const refusal = terminalAgentOf(resumerOf(session)).whyNoFork?.();
    if (refusal !== undefined) throw new Error(refusal);
    const invocation = plainly({ kind: 'fork', of: session.id });
    const title = session.title && l10n.t('Fork of {0}', session.title);
    const found = await targets.inWorkspaceOrNew(reference, (workspace) =>
      this.#save({ ...session, title }, workspace, invocation),
    );
    if (!found) return;
    const { workspace, terminal } = found;
    await opener.open(workspace, [terminal.id], { isNew: true, requests: { [terminal.id]: invocation } });
  }

  async add(target: SessionTarget, reference: string | undefined): Promise<void> {
    // Refuses before it asks for a workspace.
    resumerOf(target.known);
    await this.parts.targets.inWorkspaceOrNew(reference, (workspace) => this.#addTo(workspace, target));
  }

  async #addTo(workspace: Workspace, { known, live, stored }: SessionTarget): Promise<void> {
    const { navigator, adopter } = this.parts;
    const state = live && this.parts.agentStates.ofSession(live.id);
    const tab = state && navigator.tabOf(state);
    const present = holdersOf(known.id, this.parts.store.workspaces).some(
      (holder) => holder.workspace.id === workspace.id,
    );
    if (!present && !(tab && (await adopter.adopt(tab, workspace)))) {
      const invocation = plainly({ kind: 'resume', id: known.id });
      if (!(await this.#save(known, workspace, invocation, stored !== undefined))) return;
    }
    this.parts.ui.notify('info', l10n.t('The conversation comes back with "{0}".', workspace.name));
  }

  /** With the variables that it ran with, but none of its flags. */
  async resumeLine(session: KnownSession, shell: string): Promise<string> {
    const { installed, privateValues } = this.parts;
    const agent = terminalAgentOf(resumerOf(session));
    const start = { kind: 'resume', id: session.id } as const;
    const home = homeVariableFor(agent.id, session.home.folder, this.parts.userHome);
    const { startedWith } = await this.#lastLaunchOf(session);
    const terminal = {
      ...(await newAgentTerminal(
        { agent: agent.id, home, name: '', cwd: session.cwd ?? '' },
        plainly(start),
        privateValues,
      )),
      startedWith: { at: 0, ...environmentOf(startedWith) },
    };
    const { executable, env, unset, check } = await agentCommandOf(
      terminal,
      { start, fullAccess: false, joinDaemon: false },
      { executable: (await installed.executableOf(agent.id)) ?? agent.executable, flags: [] },
      this.parts,
    );
    return commandLineInFolder(shellKindOf(shell) ?? 'posix', session.cwd, {
      executable,
      args: agent.plainArguments(start, false),
      env,
      // A person reads this line, so it drops only what a shell is likely to have.
      unset: unset?.filter((name) => process.env[name]),
      check,
    });
  }

  async #lastLaunchOf(
    session: KnownSession,
  ): Promise<Pick<Invocation, 'flags' | 'fullAccess'> & { startedWith?: StartedWith }> {
    const { liveSessions, pastLaunches, processes } = this.parts;
    const agent = resumerOf(session);
    const live = liveSessions.running.find(({ id }) => id === session.id);
    if (!live) return (await pastLaunches.find(agent, session.id)) ?? { flags: [], fullAccess: false };
    const { invocation, startedWith } = await launchOfSession(terminalAgentOf(agent), live, processes);
    return { ...invocation, startedWith };
  }

  /** It is asked for before anything is saved, so that Escape leaves no row. */
  async #folderOf({ id, title, cwd }: KnownSession): Promise<string | undefined> {
    const { targets } = this.parts;
    if (cwd === undefined) return targets.pickFolder(l10n.t('Folder of this conversation'));
    return (await isFolder(cwd))
      ? cwd
      : targets.pickFolder(l10n.t('The folder of "{0}" is gone: {1}', title ?? id, cwd));
  }

  async #save(
    session: KnownSession,
    workspace: Workspace,
    invocation: Invocation,
    recorded = true,
  ): Promise<Located | undefined> {
    const { store, privateValues } = this.parts;
    const agent = resumerOf(session);
    const cwd = await this.#folderOf(session);
    if (cwd === undefined) return undefined;
    const name = session.title ? terminalNameFrom(session.title, workspace) : terminalNameFor(cwd, workspace);
    const home = homeVariableFor(agent, session.home.folder, this.parts.userHome);
    const { flags, fullAccess, startedWith } = await this.#lastLaunchOf(session);
    const asLast = { ...invocation, flags, fullAccess: fullAccess && invocation.start.kind !== 'fork' };
    const created = await newAgentTerminal({ agent, home, name, cwd }, asLast, privateValues);
    const terminal: AgentTerminal = {
      ...created,
      startedWith,
      ...(created.session && { session: { ...created.session, recorded } }),
    };
    await store.update(workspace.id, addTerminal(terminal));
    return { workspace, terminal };
  }
}

function plainly(start: Invocation['start']): Invocation {
  return { start, flags: [], fullAccess: false, once: [] };
}

function resumerOf(session: KnownSession): AgentId {
  const agent = resumingAgentOf(session);
  if (agent) return agent;
  throw new Error(
    !session.isSubagent
      ? l10n.t('This {0} session cannot be opened in a terminal.', labelOfAgent(session.home.agent).label)
      : l10n.t('A subagent cannot be opened in a terminal.'),
  );
}
