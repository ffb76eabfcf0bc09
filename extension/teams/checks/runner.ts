import * as l10n from '@vscode/l10n';
import type { AuditLog } from '../../messages/auditLog';
import { type Check, isChecking, type Message, type MessageFiles } from '../../messages/messageFile';
import type { MessageQueue } from '../../messages/queue';
import type { AgentStates } from '../../sessions/state/agentStates';
import { messageOf, type ReportError } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import { coalesce } from '../../system/scheduling';
import { printable } from '../../system/printable';
import type { Ui } from '../../system/ui';
import type { Editor } from '../../windows/editor';
import { memberOf, orchestratorOf } from '../../workspaces/roles';
import type { Checker, Recipe } from '../../worktrees/checker';
import type { WorktreePreparer } from '../../worktrees/preparer';
import { settleFollowers } from '../after';
import { readReported, type Reported, sentences } from './reported';
import { needlessReturns, type Outcome, recordOutcome, settleReturns } from './verdicts';

interface Parts {
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly agentStates: AgentStates;
  readonly audit: AuditLog;
  readonly checker: Checker;
  readonly worktrees: Pick<WorktreePreparer, 'trustedCommand'>;
  readonly editor: Editor;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Runs the checks that the message files call for, and moves on the tasks that waited for a result. */
export class CheckRunner implements Disposable {
  readonly #subscriptions: Disposable;
  /** By the call that reported. */
  readonly #running = new Map<string, AbortController>();
  readonly #offered = new Set<string>();
  #disposed = false;

  constructor(private readonly parts: Parts) {
    const follow = (): void => void this.#round().catch(parts.reportError);
    this.#subscriptions = disposeTogether(
      ...[parts.messageFiles, parts.agentStates].map(({ onDidChange }) => onDidChange(follow)),
    );
  }

  dispose(): void {
    this.#disposed = true;
    this.#subscriptions.dispose();
    for (const running of this.#running.values()) running.abort();
  }

  async read(folder: string, earlier: Parameters<typeof readReported>[1]): Promise<Reported> {
    const reported = await readReported(folder, earlier, this.parts);
    if (reported.check?.state === 'not_run') await this.#offerTrust(reported.check.recipe);
    return reported;
  }

  /** Adds how a task's check has ended to the audit log. */
  async record(workspaceId: string, { id, toName, check }: Message): Promise<void> {
    if (!check) return;
    const { state, recipe, commit, detail, output } = check;
    const subject = [recipe.command, commit?.slice(0, 7)].filter(Boolean).join(' @ ');
    const text = [sentences(`${subject}.`, detail), output].filter(Boolean).join('\n');
    await this.parts.audit.record(workspaceId, { event: 'check', from: toName, id, outcome: state, text });
  }

  /** A toast, since a dialog that comes unasked could take a key that was meant for a terminal. */
  async #offerTrust(recipe: Recipe): Promise<void> {
    const { checker, worktrees, editor, ui } = this.parts;
    const key = JSON.stringify([recipe.repository, recipe.command]);
    if (!editor.isTrusted() || this.#offered.has(key) || (await checker.obstacleTo(recipe)) === undefined)
      return;
    this.#offered.add(key);
    const review = async (): Promise<void> => {
      if (await checker.askForTrust(recipe)) await worktrees.trustedCommand(recipe.repository);
    };
    ui.notify(
      'warning',
      l10n.t(
        'Reports in {0} are not checked until you trust its check command.',
        printable(recipe.repository),
      ),
      { title: l10n.t('Review'), run: review },
    );
  }

  readonly #round = coalesce(async () => {
    const { messageFiles, agentStates, editor, reportError } = this.parts;
    if (this.#disposed) return;
    const wanted = new Set<string>();
    for (const workspaceId of messageFiles.followed) {
      for (const { id, to, check } of messageFiles.get(workspaceId).messages.filter(isChecking)) {
        if (!check) continue;
        wanted.add(check.callId);
        // The worker's window runs it. If no window has the worker, any that may run commands does.
        const place = agentStates.ofTerminal(to)?.place.kind;
        const isOurs = place === 'tab' || (place !== 'window' && editor.isTrusted());
        if (isOurs && !this.#running.has(check.callId)) this.#begin(workspaceId, id, check);
      }
    }
    for (const [callId, running] of this.#running) if (!wanted.has(callId)) running.abort();
    for (const workspaceId of messageFiles.followed) await this.#settle(workspaceId).catch(reportError);
  });

  #begin(workspaceId: string, id: string, check: Check): void {
    const { checker, reportError } = this.parts;
    const running = new AbortController();
    this.#running.set(check.callId, running);
    checker
      .inTurn(check.recipe.repository, running.signal, (signal) => this.#run(workspaceId, id, check, signal))
      .catch((error: unknown) => running.signal.aborted || reportError(error))
      .finally(() => this.#running.delete(check.callId));
  }

  /** One that is stopped records nothing, so the next window runs it again if it is still wanted. */
  async #run(
    workspaceId: string,
    id: string,
    { callId, ...check }: Check,
    signal: AbortSignal,
  ): Promise<void> {
    const { messageFiles, audit } = this.parts;
    const find = (wanted: string | undefined): Message | undefined =>
      messageFiles.get(workspaceId).messages.find((each) => each.id === wanted);
    // Another window may have had its turn first.
    const task = (await messageFiles.read(workspaceId)).messages.find((each) => each.id === id);
    if (!task || !isChecking(task) || task.check?.callId !== callId) return;
    const outcome = await this.#outcomeOf(check.recipe, check.commit ?? '', signal);
    signal.throwIfAborted();
    const ended = { id, callId, outcome, canReturn: this.#canReturn(workspaceId, task.to), now: Date.now() };
    if (!(await messageFiles.update(workspaceId, recordOutcome(ended)))) return;
    const checked = find(id) ?? task;
    const note = find(checked.check?.returnId);
    await this.record(workspaceId, checked);
    if (note)
      await audit.record(workspaceId, {
        event: 'note',
        from: note.from,
        to: note.toName,
        id: note.id,
        text: note.text,
      });
  }

  /** After a crash the whole team is gone, and the failure waits for it. A running orchestrator is not kept waiting. */
  #canReturn(workspaceId: string, workerId: string): boolean {
    const { agentStates } = this.parts;
    const { saved, phase } = agentStates.ofTerminal(workerId) ?? {};
    if (saved?.workspace.id !== workspaceId || memberOf(saved)?.role.kind !== 'worker') return false;
    const lead = agentStates.ofTerminal(orchestratorOf(saved.workspace)?.terminal.id ?? '');
    return phase !== 'gone' || lead?.phase === 'gone';
  }

  async #outcomeOf(recipe: Recipe, commit: string, signal: AbortSignal): Promise<Outcome> {
    const { checker } = this.parts;
    try {
      const obstacle = await checker.obstacleTo(recipe);
      if (obstacle !== undefined) return { state: 'not_run', detail: obstacle };
      const { passed, detail, output } = await checker.scratches.use(recipe.repository, commit, (scratch) =>
        checker.check(recipe, scratch, signal),
      );
      return passed ? { state: 'passed', detail } : { state: 'failed', detail, output };
    } catch (error) {
      return { state: 'not_run', detail: messageOf(error) };
    }
  }

  async #settle(workspaceId: string): Promise<void> {
    const { messageFiles, messageQueue, audit } = this.parts;
    const known = messageFiles.get(workspaceId);
    if (settleFollowers(0)(settleReturns(known)) !== known) {
      let cancelled: Message[] = [];
      await messageFiles.update(workspaceId, (file) => {
        const before = settleReturns(file);
        const settled = settleFollowers(Date.now())(before);
        cancelled = settled.messages.filter(
          (each) => each.state === 'cancelled' && !before.messages.includes(each),
        );
        return settled;
      });
      for (const { id, toName, reason = '' } of cancelled)
        await audit.record(workspaceId, { event: 'cancelled', to: toName, id, text: reason });
    }
    for (const { id } of needlessReturns(messageFiles.get(workspaceId)))
      await messageQueue.cancel(workspaceId, id, l10n.t('Its task has ended, or was reported again.'));
  }
}
