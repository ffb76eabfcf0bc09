import type { Workspace } from '../shared/model';
import type { ToolAnswer, ToolCall } from '../shared/teamTools';
import { agents } from './agents';
import type { AgentSettings } from './agents/settings';
import type { Browsing } from './browsing';
import { LaunchFiles } from './launch/launchFiles';
import { type AgentsFileNotices, AgentsFiles } from './launch/roles/agentsFiles';
import { RoleDescriptions } from './launch/roles/descriptions';
import { RoleLaunch } from './launch/roles/roleLaunch';
import { RunningLaunches } from './launch/runningLaunches';
import { AuditLog } from './messages/auditLog';
import { DeliveryLoop } from './messages/deliveryLoop';
import { type MessageFiles, openMessageFiles } from './messages/messageFile';
import { type InboxOf, MessageQueue } from './messages/queue';
import type { LiveSessions } from './sessions/liveSessions';
import type { AgentStates } from './sessions/state/agentStates';
import { CallCounter } from './system/callCounter';
import type { ReportError } from './system/errors';
import { type Disposable, disposeTogether } from './system/events';
import type { Processes } from './system/processes';
import { coalesce } from './system/scheduling';
import { TeamBuilder } from './teams/builder';
import { Proposals } from './teams/proposals';
import { sendUnheardResults } from './teams/results';
import { type RoleNotices, RoleSync } from './teams/roleSync';
import { answerToolCall } from './teams/toolRouter';
import { type TeamNotices, teamTools } from './teams/tools';
import type { TrustedCommands } from './terminals/startCommands/trust';
import { TeamsView } from './view/teamsView';
import type { OtherWindows } from './windows/otherWindows';
import type { ThisWindow } from './windows/thisWindow';
import type { WorkspaceStore } from './workspaces/store';
import { type SetUp, WorktreePreparer } from './worktrees/preparer';

export interface TeamEnvironment {
  readonly storage: string;
  readonly bundleFolder: string;
  readonly setUp: SetUp;
  readonly notices: AgentsFileNotices & RoleNotices & TeamNotices;
}

interface Parts extends TeamEnvironment, Pick<Browsing, 'history' | 'installed'> {
  readonly sharedHome: string;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly processes: Processes;
  readonly settings: AgentSettings;
  readonly trustedCommands: TrustedCommands;
  readonly questions: { isWindowTrusted(): boolean };
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly wake: (terminalId: string) => void;
  readonly reportError: ReportError;
}

export interface Teamwork extends Disposable {
  readonly descriptions: RoleDescriptions;
  readonly launchFiles: LaunchFiles;
  readonly roleLaunch: RoleLaunch;
  readonly audit: AuditLog;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly runningLaunches: RunningLaunches;
  readonly proposals: Proposals;
  readonly builder: TeamBuilder;
  readonly preparer: WorktreePreparer;
  readonly openBoard: (onChange: () => void) => TeamsView;
  readonly answerToolCall: (call: ToolCall, signal: AbortSignal) => Promise<ToolAnswer>;
  readonly rescan: () => Promise<void>;
}

/** Wires up roles, messages and teams. */
export function createTeamwork(parts: Parts): Teamwork {
  const { storage, store, platform, installed, reportError } = parts;
  const descriptions = new RoleDescriptions(storage, reportError);
  const launchFiles = new LaunchFiles(parts);
  const agentsFiles = new AgentsFiles({ ...parts, descriptions });
  const runningLaunches = new RunningLaunches({ ...parts, launchFiles });

  const inboxOf: InboxOf = async (terminalId, sent) => {
    const agent = agents[sent.agent];
    const executable = (await installed.executableOf(agent.id)) ?? agent.executable;
    return agent.openInbox({ ...sent, executable, platform, kitFolder: launchFiles.folderOf(terminalId) });
  };
  const audit = new AuditLog(storage, reportError);
  const messageFiles = openMessageFiles(storage, reportError);
  const messageQueue = new MessageQueue({ messageFiles, audit, inboxOf });
  const base = {
    ...parts,
    descriptions,
    launchFiles,
    agentsFiles,
    runningLaunches,
    audit,
    messageFiles,
    messageQueue,
    inboxOf,
  };

  const roleSync = new RoleSync(base);
  const proposals = new Proposals(base);
  const preparer = new WorktreePreparer(parts);
  const desk = { ...base, tools: teamTools({ ...base, proposals }), calls: new CallCounter() };

  const followWorkspaces = (): void => {
    const idsOf = (test: (workspace: Workspace) => unknown): string[] =>
      store.workspaces.filter(test).map(({ id }) => id);
    proposals.files.follow(idsOf(({ roles }) => roles));
  };
  followWorkspaces();
  const review = (): void => void roleSync.review().catch(reportError);
  const rewrite = (): void => void agentsFiles.refresh().catch(reportError);
  rewrite();
  const sendResults = coalesce(() => sendUnheardResults(base).catch(reportError));

  async function discardSpentKits(): Promise<void> {
    const { window, otherWindows } = parts;
    const isHeld = (id: string): boolean => otherWindows.holdings.some(({ terminalId }) => terminalId === id);
    const ids = await launchFiles.terminalIds();
    await store.reload();
    // A workspace that cannot be read may still have the terminal.
    if (store.problems.length > 0) return;
    for (const id of ids)
      if (!store.locate(id) && !window.get(id) && !isHeld(id)) await launchFiles.discard(id);
  }
  discardSpentKits().catch(reportError);

  return {
    ...disposeTogether(
      new DeliveryLoop(base),
      ...[followWorkspaces, rewrite].map((listener) => store.onDidChange(listener)),

      descriptions.onDidChange(rewrite),
      ...[descriptions, parts.agentStates, messageFiles].map(({ onDidChange }) => onDidChange(review)),
      ...[messageFiles, parts.agentStates].map(({ onDidChange }) => onDidChange(() => void sendResults())),
      ...[descriptions, messageFiles, proposals.files],
    ),
    ...{ descriptions, launchFiles, audit, messageFiles, messageQueue, runningLaunches, proposals, preparer },
    roleLaunch: new RoleLaunch(base),
    builder: new TeamBuilder({ ...base, proposals, preparer }),
    openBoard: (onChange) => new TeamsView({ ...base, roleSync, proposals }, onChange),
    answerToolCall: (call, signal) => answerToolCall(call, signal, desk),
    async rescan() {
      await Promise.all([
        messageFiles.reload(),
        proposals.files.reload(),
        agentsFiles.refresh(),
        audit.flush(),
      ]);
      await sendResults();
    },
  };
}
