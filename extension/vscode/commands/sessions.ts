import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { sources } from '../../agents';
import type { KeptHistory } from '../../history/kept/keptHistory';
import { resumingAgentOf } from '../../history/knownSession';
import type { Dismissals } from '../../sessions/dismissals';
import { type AgentApps, isClosable, type SessionNavigator } from '../../sessions/navigator';
import type { Session } from '../../sessions/session';
import type { AgentState } from '../../sessions/state/agentState';
import type { AgentStates } from '../../sessions/state/agentStates';
import type { Place } from '../../sessions/state/places';
import { waitUntil } from '../../system/events';
import type { Tabs } from '../../windows/tabs';
import { confirm, notify } from '../notify';
import type { TranscriptViewers } from '../transcriptViewer';
import { closeInWindow, goToWindow } from '../windowRequests';
import type { Handlers } from './register';
import type { SessionOpener } from './sessionOpener';
import type { SessionTargets } from './sessionTargets';

interface Parts {
  readonly navigator: SessionNavigator;
  readonly agentStates: AgentStates;
  readonly tabs: Tabs;
  readonly dismissals: Dismissals;
  readonly apps: AgentApps;
  readonly keptHistory: KeptHistory;
  readonly viewers: TranscriptViewers;
  readonly sessionTargets: SessionTargets;
  readonly sessionOpener: SessionOpener;
  readonly diagnosis: () => Promise<string>;
}

type Names =
  | 'goToSession'
  | 'closeSession'
  | 'addSessionToWorkspace'
  | 'forkSession'
  | 'copyResumeCommand'
  | 'newBobSession'
  | 'showDiagnostics';

export function sessionCommands(parts: Parts): Handlers<Names> {
  const {
    navigator,
    agentStates,
    tabs,
    dismissals,
    apps,
    viewers,
    sessionTargets,
    sessionOpener,
    diagnosis,
  } = parts;

  async function reach(live: Session): Promise<boolean> {
    const placeNow = (): Place | undefined => agentStates.ofSession(live.id)?.place;
    const isReturning = (place: Place | undefined): boolean =>
      place?.kind === 'closed-window' && place.returning;
    // Just after a reload its tab may be yet to come back.
    await waitUntil(() => !isReturning(placeNow()), agentStates.onDidChange, tabs.allArrivedAt - Date.now());
    const place = placeNow();
    if (place?.kind !== 'window') return navigator.act('show', live.id);
    await goToWindow(place.window, [], live.id);
    return true;
  }

  async function close(live: AgentState): Promise<void> {
    const busy = live.phase === 'working' || live.phase === 'waiting';
    const question = l10n.t('Close "{0}" in the middle of its turn?', live.title);
    if (busy && !(await confirm(question, l10n.t('The conversation stays in the history.'), l10n.t('Close'))))
      return;
    const place = agentStates.ofSession(live.id)?.place;
    const closed = await (place?.kind === 'window'
      ? closeInWindow(place.window, live.id)
      : navigator.act('close', live.id));
    if (!closed) throw new Error(l10n.t('Its tab was not found, so nothing was closed.'));
  }

  return {
    async goToSession(argument) {
      const target = await sessionTargets.session(argument.session);
      if (!target) return;
      const { known, live, stored } = target;
      if (!live && resumingAgentOf(known)) await sessionOpener.resume(known);
      else if (live && (await reach(live))) return;
      else if (stored) viewers.show(stored);
      else
        notify('info', l10n.t('This session runs outside the editor, and nothing has been said in it yet.'));
    },

    async closeSession(argument) {
      const live = (await sessionTargets.session(argument.session))?.live;
      const state = live && agentStates.ofSession(live.id);
      if (!live || !state) return;
      if (isClosable(state)) await close(state);
      else dismissals.add(live);
    },

    async addSessionToWorkspace(argument) {
      const target = await sessionTargets.session(argument.session);
      if (target) await sessionOpener.add(target, argument.workspace);
    },

    async forkSession(argument) {
      const stored = await sessionTargets.transcript(argument.session);
      if (stored) await sessionOpener.fork(stored, argument.workspace);
    },

    async copyResumeCommand(argument) {
      const target = await sessionTargets.session(argument.session);
      if (!target) return;
      // The command finds only what the agent itself has.
      const { id, home, kept } = target.known;
      if (kept && !target.live) await parts.keptHistory.putBack(id, home.folder);
      await vscode.env.clipboard.writeText(await sessionOpener.resumeLine(target.known, vscode.env.shell));
      vscode.window.setStatusBarMessage(l10n.t('Copied the resume command'), 4000);
    },

    async newBobSession() {
      const command = apps.has('bob') && sources.bob.app?.newCommand;
      if (!command) throw new Error(l10n.t('Bob is not installed in this editor.'));
      await vscode.commands.executeCommand(command);
    },

    async showDiagnostics() {
      const progress = {
        location: vscode.ProgressLocation.Window,
        title: l10n.t('Looking at every config folder'),
      };
      const content = await vscode.window.withProgress(progress, diagnosis);
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ content, language: 'plaintext' }),
      );
    },
  };
}
