import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { sources } from '../../agents';
import type { KeptHistory } from '../../history/kept/keptHistory';
import type { Dismissals } from '../../sessions/dismissals';
import type { FoundSession } from '../../sessions/session';
import type { AgentApps, SessionNavigator } from '../../sessions/navigator';
import { isClosable } from '../../view/buildSessions';
import { resumingAgentOf } from '../../view/pastRows';
import { confirm, notify } from '../notify';
import type { TranscriptViewers } from '../transcriptViewer';
import { closeInWindow, goToWindow } from '../windowRequests';
import type { Handlers } from './register';
import type { SessionOpener } from './sessionOpener';
import type { SessionTargets } from './sessionTargets';

interface Parts {
  readonly navigator: SessionNavigator;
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
  const { navigator, dismissals, apps, viewers, sessionTargets, sessionOpener, diagnosis } = parts;

  async function reach(live: FoundSession): Promise<boolean> {
    const place = navigator.placeOf(live);
    if (place.kind !== 'window') return navigator.act('show', live.id);
    await goToWindow(place.window, [], live.id);
    return true;
  }

  async function close(live: FoundSession): Promise<void> {
    const busy = live.activity?.state === 'working' || live.activity?.state === 'waiting';
    const question = l10n.t('Close "{0}" in the middle of its turn?', live.title ?? live.id);
    if (busy && !(await confirm(question, l10n.t('The conversation stays in the history.'), l10n.t('Close'))))
      return;
    const place = navigator.placeOf(live);
    const closed = await (place.kind === 'window'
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
      if (!live) return;
      if (isClosable(live.host, navigator.placeOf(live))) await close(live);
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
