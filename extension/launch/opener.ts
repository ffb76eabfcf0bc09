import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import type { ReportError } from '../system/errors';
import { quotedList } from '../system/text';
import type { Button, Ui } from '../system/ui';
import type { Outcomes } from '../terminals/outcomes';
import type { Reattacher } from '../terminals/reattacher';
import { goToWindow } from '../windows/goToWindow';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { markActive } from '../workspaces/edits';
import { type Located, savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';
import type { LaunchRequest } from './requests';
import type { Restorer } from './restorer';
import { type RestoreResult, settledResultsOf } from './results';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly restorer: Restorer;
  readonly outcomes: Outcomes;
  readonly reportError: ReportError;
  readonly reattacher: Reattacher;
  readonly ui: Ui;
}

export interface OpenOptions {
  /** `relaunch` also replaces a terminal whose agent has exited, and `start` also types a line that awaits its prompt. */
  readonly way?: 'restore' | 'relaunch' | 'start';
  /** The terminals have just been made, so they are not coming back. */
  readonly isNew?: boolean;
  /** By terminal id. */
  readonly requests?: Readonly<Record<string, LaunchRequest | undefined>>;
  /** If one turns out to run elsewhere, that is no news, or the caller tells it. */
  readonly mayRunElsewhere?: boolean;
}

const SUCCESS_SHOWN_MS = 20_000;

/** Runs a restore for the user: shows its progress, then what did not come back and what to do about it. */
export class Opener {
  constructor(private readonly parts: Parts) {}

  /** Resolves once the commands are typed. The report follows when the agents have shown up. */
  async open(
    workspace: Workspace,
    terminalIds: readonly string[],
    { way = 'restore', isNew, requests = {}, mayRunElsewhere }: OpenOptions = {},
  ): Promise<void> {
    const { store, restorer, ui, reportError } = this.parts;
    this.#activateIfNoneIs(workspace);
    store.updateSoon(workspace.id, markActive(Date.now()));
    for (const [id, request] of Object.entries(requests)) if (request) restorer.request(id, request);
    const typed = way === 'restore' ? restorer.restore(terminalIds, { isNew }) : restorer[way](terminalIds);
    const reported = typed
      .then(async () =>
        this.#report(workspace, await settledResultsOf(terminalIds, this.parts), mayRunElsewhere),
      )
      .catch(reportError);
    void ui.progress(l10n.t('Opening {0}', workspace.name), () => reported);
    await typed;
  }

  /** Goes to a terminal in whichever window has it, and opens it if none does. */
  async goTo(located: Located): Promise<void> {
    const { window, otherWindows, reattacher, ui } = this.parts;
    const { id } = located.terminal;
    const owner = otherWindows.ownerOf([id]);
    if (window.shown(id)) await reattacher.focus(id);
    else if (owner) await goToWindow(ui, owner, { terminals: [id] });
    else await this.openAndFocus(located, 'restore');
  }

  /** Shows an agent that runs without a tab. */
  async attach(terminalId: string, title: string): Promise<void> {
    const { store, restorer } = this.parts;
    const workspace = store.locate(terminalId)?.workspace;
    if (workspace) this.#activateIfNoneIs(workspace);
    await restorer.attach(terminalId, title);
  }

  async openAndFocus({ workspace, terminal: { id } }: Located, way: OpenOptions['way']): Promise<void> {
    await Promise.all([this.parts.reattacher.focus(id), this.open(workspace, [id], { way })]);
  }

  #activateIfNoneIs({ id }: Workspace): void {
    const { store, window } = this.parts;
    if (!store.get(window.activeWorkspaceId ?? '')) window.setActiveWorkspace(id);
  }

  #report(workspace: Workspace, results: readonly RestoreResult[], mayRunElsewhere = false): void {
    const failed = results.filter(({ progress }) => progress.state === 'failed');
    const elsewhere = results.filter(({ progress }) => progress.state === 'elsewhere');
    if (failed.length > 0) this.#reportFailures(workspace, failed);
    if (elsewhere.length > 0 && !mayRunElsewhere) this.#reportElsewhere(elsewhere);
    if (results.every(({ progress }) => progress.state !== 'failed' && progress.state !== 'declined')) {
      this.parts.outcomes.dismissAfter(
        SUCCESS_SHOWN_MS,
        results.map(({ terminal }) => terminal.id),
      );
    }
  }

  #reportFailures(workspace: Workspace, failed: readonly RestoreResult[]): void {
    const { ui } = this.parts;
    const reasons = new Set(
      failed.flatMap(({ progress }) => (progress.state === 'failed' ? [progress.reason] : [])),
    );
    const [missingAgent] = failed.flatMap(
      ({ outcome }) => (outcome.kind === 'failed' && outcome.missingAgent) || [],
    );
    const buttons: Button[] = [
      { title: l10n.t('Retry'), action: 'retryRestore', target: { workspace: workspace.id } },
    ];
    if (missingAgent) {
      const run = (): unknown => ui.open({ setting: `aiWorkspace.${missingAgent}.path` });
      buttons.push({ title: l10n.t('Set Path'), run });
    }
    ui.notify(
      'warning',
      l10n.t('Could not open {0}. {1}', namesOf(failed), [...reasons].join(' ')),
      ...buttons,
    );
  }

  #reportElsewhere(elsewhere: readonly RestoreResult[]): void {
    const { window, otherWindows, ui } = this.parts;
    const holders = elsewhere.flatMap(
      ({ outcome }) => (outcome.kind === 'elsewhere' && outcome.holder) || [],
    );
    const [tab] = holders.flatMap((id) => window.get(id)?.tab ?? []);
    const owner = otherWindows.ownerOf(holders);
    const machine = otherWindows.machineOf(holders);
    if (machine !== undefined) {
      ui.notify(
        'info',
        l10n.t('Already running on {0}, so not started again: {1}', machine, namesOf(elsewhere)),
      );
      return;
    }
    const [session] = elsewhere.flatMap(({ terminal }) => savedSessionIdOf(terminal) ?? []);
    const buttons: Button[] = [
      ...(tab ? [{ title: l10n.t('Go to Terminal'), run: () => tab.focus() }] : []),
      ...(owner
        ? [{ title: l10n.t('Go to that window'), run: () => goToWindow(ui, owner, { terminals: holders }) }]
        : []),
    ];
    if (session && buttons.length === 0) {
      buttons.push({ title: l10n.t('Go to Session'), action: 'goToSession', target: { session } });
    }
    ui.notify(
      'info',
      l10n.t('Already running elsewhere, so not started again: {0}', namesOf(elsewhere)),
      ...buttons,
    );
  }
}

function namesOf(results: readonly RestoreResult[]): string {
  return quotedList(results.map(({ terminal }) => terminalTitle(terminal)));
}
