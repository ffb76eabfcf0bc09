import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import type { TeamCard, TeamsState } from '../../shared/teams';
import type { AuditLog } from '../messages/auditLog';
import { SETTLE_MS } from '../messages/clock';
import { isUnderway, type MessageFiles } from '../messages/messageFile';
import type { AgentStates } from '../sessions/state/agentStates';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, every } from '../system/events';
import { coalesce, Throttle } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import { dispatchDescriber } from '../teams/dispatches';
import type { Proposals } from '../teams/proposals';
import { RecentAudit } from '../teams/recentAudit';
import type { RoleSync } from '../teams/roleSync';
import { describeWork, readWork, type WorkReading } from '../teams/work';
import type { Editor } from '../windows/editor';
import { mostRecentFirst } from '../workspaces/lookup';
import { hasTeam, isOrchestrator, membersOf, rolesOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';

export interface TeamsViewParts {
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly roleSync: RoleSync;
  readonly messageFiles: MessageFiles;
  readonly proposals: Proposals;
  readonly audit: AuditLog;
  readonly reportError: ReportError;
  readonly editor: Editor;
}

/** Members' changes are read one after another, and are shown in batches. */
const TELL_DELAY_MS = 100;

/** What one page's Teams tab shows. It exists only while that tab does, so git runs for nobody else. */
export class TeamsView implements Disposable {
  readonly #subscriptions: Disposable;
  readonly #watcher: PathWatcher;
  readonly #audit: RecentAudit;
  readonly #tellSoon = new Throttle(TELL_DELAY_MS, () => this.onChange());
  /** By terminal id, with the state of the member that it was read at. */
  readonly #work = new Map<string, WorkReading & { readonly readAt: string }>();

  constructor(
    private readonly parts: TeamsViewParts,
    private readonly onChange: () => void,
  ) {
    const { agentStates, roleSync, messageFiles, proposals, audit, reportError } = parts;
    const follow = (): void => {
      onChange();
      Promise.all([this.#readAudit(), this.#readWork()]).catch(reportError);
    };
    this.#audit = new RecentAudit(reportError);
    // Each log's watch tells of its start, and that is no reason to build the whole view.
    this.#watcher = new PathWatcher(() => void this.#readAudit().catch(reportError), reportError);
    this.#subscriptions = disposeTogether(
      ...[agentStates, roleSync, messageFiles, proposals.files].map(({ onDidChange }) => onDidChange(follow)),
      audit.onDidRecord(({ entry }) => {
        // A merge moves the base branch, which every member is measured against.
        if (entry.event === 'merge' || entry.event === 'commit') this.refresh();
        follow();
      }),
      // An idle worker counts as one that has not reported only after a moment.
      every(SETTLE_MS, onChange),
      this.#watcher,
    );
    queueMicrotask(follow);
  }

  get state(): TeamsState {
    return { teams: this.#workspaces().map((workspace) => this.#cardOf(workspace)), audit: this.#audit.rows };
  }

  /** For changes that no agent's status gives away, such as the user's own commits. */
  refresh(): void {
    for (const [id, reading] of this.#work) this.#work.set(id, { ...reading, readAt: '' });
    this.#readWork().catch(this.parts.reportError);
  }

  dispose(): void {
    this.#tellSoon.cancel();
    this.#subscriptions.dispose();
  }

  #workspaces(): Workspace[] {
    return mostRecentFirst(this.parts.store.workspaces).filter(hasTeam);
  }

  #cardOf(workspace: Workspace): TeamCard {
    const { agentStates, roleSync, messageFiles, proposals } = this.parts;
    const proposal = proposals.of(workspace.id);
    const { messages } = messageFiles.get(workspace.id);
    const members = membersOf(workspace).toSorted(
      (a, b) => Number(isOrchestrator(b)) - Number(isOrchestrator(a)),
    );
    const team = members.flatMap(({ terminal: { id, name } }) => {
      const changes = this.#work.get(id)?.changes;
      return changes ? { name, changes } : [];
    });
    return {
      workspace: workspace.id,
      members: members.map(({ terminal: { id }, role }) => {
        const [roleStatus, work] = [roleSync.statuses.get(id), this.#work.get(id)];
        return {
          terminal: id,
          role,
          needsRestart: roleStatus?.needsRestart ?? false,
          problem:
            roleStatus?.problem ?? (work?.problem && l10n.t('Its changes cannot be read. {0}', work.problem)),
          work: work?.changes && describeWork(work.changes, team),
        };
      }),
      spareRoles: rolesOf(workspace).filter(({ id }) => !members.some(({ role }) => role.id === id)),
      proposed: proposal?.draft.members.filter(({ key }) => proposal.making[key]?.stage !== 'saved').length,
      dispatches: messages
        // A failed check on its way back shows in the row of its task.
        .filter(
          (each) =>
            !each.about && (each.kind === 'dispatch' || isUnderway(each) || each.state === 'undelivered'),
        )
        .map(dispatchDescriber(messages, (id) => agentStates.ofTerminal(id), Date.now()))
        .reverse(),
      problems: [messageFiles, proposals.files].flatMap((files) => files.problemOf(workspace.id) ?? []),
    };
  }

  readonly #readAudit = coalesce(async () => {
    const logs = this.#workspaces().map(({ id, name }) => ({
      workspace: name,
      file: this.parts.audit.fileOf(id),
    }));
    this.#watcher.watchOnly(logs.map(({ file }) => file));
    await this.#audit.read(logs);
    this.onChange();
  });

  /** Git runs when a member's status has changed, and never on a timer. */
  readonly #readWork = coalesce(async () => {
    const { agentStates, editor } = this.parts;
    if (!editor.isTrusted()) return;
    for (const { terminal } of this.#workspaces().flatMap(membersOf)) {
      const { status, branch, since } = agentStates.ofTerminal(terminal.id) ?? {};
      const readAt = JSON.stringify([terminal.cwd, status, branch, status === 'working' || since]);
      if (this.#work.get(terminal.id)?.readAt === readAt) continue;
      this.#work.set(terminal.id, { ...(await readWork(terminal)), readAt });
      this.#tellSoon.request();
    }
  });
}
