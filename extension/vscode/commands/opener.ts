import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Workspace } from '../../../shared/model';
import type { Outcomes } from '../../terminals/outcomes';
import type { Restorer } from '../../launch/restorer';
import { type RestoreResult, settledResultsOf } from '../../launch/results';
import type { ReportError } from '../../system/errors';
import type { OtherWindows } from '../../windows/otherWindows';
import type { ThisWindow } from '../../windows/thisWindow';
import { markActive } from '../../workspaces/edits';
import { savedSessionIdOf } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { terminalTitle } from '../../workspaces/titles';
import { type Action, notify } from '../notify';
import { quotedList, withoutIcons, withoutLinks } from '../text';
import { goToWindow } from '../windowRequests';
import { runCommand } from './run';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly restorer: Restorer;
  readonly outcomes: Outcomes;
  readonly reportError: ReportError;
}

const SUCCESS_SHOWN_MS = 20_000;

/** Runs a restore for the user: shows its progress, then what did not come back and what to do about it. */
export class Opener {
  constructor(private readonly parts: Parts) {}

  /** Resolves once the commands are typed. The report follows when the agents have shown up. */
  async open(
    workspace: Workspace,
    terminalIds: readonly string[],
    restore: (restorer: Restorer) => Promise<void>,
  ): Promise<void> {
    const { store, window, restorer, reportError } = this.parts;
    if (window.activeWorkspaceId === undefined || !store.get(window.activeWorkspaceId))
      window.setActiveWorkspace(workspace.id);
    store.updateSoon(workspace.id, markActive(Date.now()));
    const typed = restore(restorer);
    const reported = typed
      .then(async () => this.#report(workspace, await settledResultsOf(terminalIds, this.parts)))
      .catch(reportError);
    const title = withoutLinks(withoutIcons(l10n.t('Opening {0}', workspace.name)));
    void vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => reported);
    await typed;
  }

  #report(workspace: Workspace, results: readonly RestoreResult[]): void {
    const failed = results.filter(({ progress }) => progress.state === 'failed');
    const elsewhere = results.filter(({ progress }) => progress.state === 'elsewhere');
    if (failed.length > 0) this.#reportFailures(workspace, failed);
    if (elsewhere.length > 0) this.#reportElsewhere(elsewhere);
    if (results.every(({ progress }) => progress.state !== 'failed' && progress.state !== 'declined')) {
      this.parts.outcomes.dismissAfter(
        SUCCESS_SHOWN_MS,
        results.map(({ terminal }) => terminal.id),
      );
    }
  }

  #reportFailures(workspace: Workspace, failed: readonly RestoreResult[]): void {
    const reasons = new Set(
      failed.flatMap(({ progress }) => (progress.state === 'failed' ? [progress.reason] : [])),
    );
    const [missingAgent] = failed.flatMap(
      ({ outcome }) => (outcome.kind === 'failed' && outcome.missingAgent) || [],
    );
    const actions: Action[] = [
      { title: l10n.t('Retry'), run: () => runCommand('retryRestore', { workspace: workspace.id }) },
    ];
    if (missingAgent) {
      const run = (): unknown =>
        vscode.commands.executeCommand('workbench.action.openSettings', `aiWorkspace.${missingAgent}.path`);
      actions.push({ title: l10n.t('Set Path'), run });
    }
    notify('warning', l10n.t('Could not open {0}. {1}', namesOf(failed), [...reasons].join(' ')), ...actions);
  }

  #reportElsewhere(elsewhere: readonly RestoreResult[]): void {
    const { window, otherWindows } = this.parts;
    const holders = elsewhere.flatMap(
      ({ outcome }) => (outcome.kind === 'elsewhere' && outcome.holder) || [],
    );
    const [tab] = holders.flatMap((id) => window.get(id)?.tab ?? []);
    const owner = otherWindows.ownerOf(holders);
    const [session] = elsewhere.flatMap(({ terminal }) => savedSessionIdOf(terminal) ?? []);
    const actions: Action[] = [
      ...(tab ? [{ title: l10n.t('Go to Terminal'), run: () => tab.focus() }] : []),
      ...(owner ? [{ title: l10n.t('Go to that window'), run: () => goToWindow(owner, holders) }] : []),
    ];
    if (session && actions.length === 0) {
      actions.push({ title: l10n.t('Go to Session'), run: () => runCommand('goToSession', { session }) });
    }
    notify(
      'info',
      l10n.t('Already running elsewhere, so not started again: {0}', namesOf(elsewhere)),
      ...actions,
    );
  }
}

function namesOf(results: readonly RestoreResult[]): string {
  return quotedList(results.map(({ terminal }) => terminalTitle(terminal)));
}
