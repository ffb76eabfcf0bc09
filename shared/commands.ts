import * as z from 'zod';
import { CommandLine, Id, Name, RoleKind, TerminalLocation } from './model';
import { SessionId } from './sessions';
import { MAX_TEXT_LENGTH } from './teamTools';
import { MAX_ROUNDS, OneLine } from './threads';

/** A name or an id. */
const Reference = z.string().trim().min(1);

const nothing = z.strictObject({});
const inWorkspace = z.strictObject({ workspace: Reference.optional() });
const onTerminal = inWorkspace.extend({ terminal: Reference.optional() });
const newTerminal = inWorkspace.extend({ cwd: z.string().min(1).optional(), name: Name.optional() });
const newAgentTerminal = newTerminal.extend({
  worktree: z.string().trim().optional(),
  role: Reference.optional(),
  args: z.array(z.string()).max(200).optional(),
});
const onRole = inWorkspace.extend({ role: Reference.optional() });
const LongText = z.string().max(MAX_TEXT_LENGTH);
const onSession = z.strictObject({ session: SessionId.optional() });
/** One terminal, several by id, or the one that has a session. */
const onAgents = onTerminal.extend({ terminals: z.array(Id).min(1).optional(), ...onSession.shape });
const File = z.string().min(1);
const inSnapshot = z.strictObject({
  file: File.optional(),
  snapshot: Id.optional(),
  sessions: z.array(SessionId).optional(),
});
const onThread = z.strictObject({ thread: Reference.optional() });
const inNewTerminal = onThread.extend({ ...inWorkspace.shape, cwd: File.optional() });
const onDamagedWorkspace = z.strictObject({ workspace: Id });

/** Every `aiWorkspace.*` command with its argument. The palette, menus and the dashboard all go through it. */
export const commandArguments = {
  openDashboard: nothing,
  openDashboardInEditor: nothing,
  createWorkspace: z.strictObject({ name: Name.optional() }),
  activateWorkspace: inWorkspace,
  closeWorkspace: inWorkspace,
  renameWorkspace: inWorkspace.extend({ name: Name.optional() }),
  deleteWorkspace: inWorkspace,
  workspaceSettings: inWorkspace.extend({
    terminalLocation: z.enum(['global', ...TerminalLocation.options]).optional(),
  }),
  showWorkspaceInfo: inWorkspace,
  importWorkspaces: z.strictObject({ file: z.string().min(1).optional() }),
  retryRestore: inWorkspace,
  dismissRestoreReport: inWorkspace,
  recoverWorkspace: onDamagedWorkspace,
  discardDamagedWorkspace: onDamagedWorkspace,
  activateTerminal: onTerminal,
  focusTerminal: onTerminal,
  renameTerminal: onTerminal.extend({ name: Name.optional() }),
  showTerminalPath: onTerminal,
  removeTerminal: onTerminal,
  /** An empty command clears it. */
  setStartCommand: onTerminal.extend({ command: CommandLine.optional() }),
  assignClaudeSession: onTerminal,
  /** Without `before`, to the end of the list. */
  moveTerminal: onTerminal.extend({
    terminals: z.array(Id).min(1).optional(),
    to: Reference.optional(),
    before: Reference.optional(),
  }),
  /** `pid` is that of the terminal's shell. */
  addOpenTerminalToWorkspace: inWorkspace.extend({ pid: z.int().positive().optional() }),
  newTerminal: inWorkspace,
  newClaudeTerminal: newAgentTerminal,
  newCodexTerminal: newAgentTerminal,
  newPlainTerminal: newTerminal,
  newBobSession: nothing,
  /** Without a session, it is the switcher over all of them. A past one is resumed. */
  goToSession: onSession,
  closeSession: onSession,
  addSessionToWorkspace: onSession.extend(inWorkspace.shape),
  forkSession: onSession.extend(inWorkspace.shape),
  copyResumeCommand: onSession,
  openSessionFile: onSession,
  openTranscript: onSession.extend({ position: z.number().optional() }),
  exportTranscript: onSession.extend({ file: z.string().min(1).optional() }),
  deleteKeptConversation: onSession,
  showDiagnostics: nothing,
  addRole: inWorkspace.extend({
    name: Name.optional(),
    kind: z.string().trim().toLowerCase().pipe(RoleKind).optional(),
    description: LongText.optional(),
  }),
  editRole: onRole,
  manageRoles: onRole,
  /** An empty role takes it away. */
  assignRole: onTerminal.extend({ role: z.string().trim().optional() }),
  restartAgent: onTerminal,
  createTeam: inWorkspace.extend({ goal: LongText.optional() }),
  reviewTeam: inWorkspace,
  cancelDispatch: inWorkspace.extend({ dispatch: Id.optional() }),
  showAuditLog: inWorkspace,
  showChanges: onTerminal,
  mergeChanges: onTerminal,
  cleanWorktrees: inWorkspace,
  goToNextWaiting: nothing,
  muteWorkspace: inWorkspace,
  unmuteWorkspace: inWorkspace,
  /** Without a session, all of them. */
  markRead: onSession,
  reply: onAgents.extend({ text: LongText.optional() }),
  sleepAgent: onAgents,
  continueAgent: onAgents,
  continueAll: nothing,
  takeSnapshot: z.strictObject({ file: File.optional() }),
  saveSnapshotAs: nothing,
  deleteSnapshot: z.strictObject({ snapshot: Id.optional() }),
  restoreSnapshot: inSnapshot,
  snapshotToWorkspace: inSnapshot.extend({ project: Reference.optional() }),
  recoverAll: nothing,
  chooseRecovery: nothing,
  dismissRecovery: nothing,
  installCommandLine: nothing,
  /** `folder` is the one that holds `threads/`, in a window that has several. */
  createThread: z.strictObject({ name: OneLine.optional(), folder: Reference.optional() }),
  createChildThread: onThread.extend({ name: OneLine.optional() }),
  linkParentThread: onThread.extend({ parent: Reference.optional() }),
  linkRelatedThread: onThread.extend({ related: Reference.optional() }),
  parkTopic: onThread.extend({ topic: OneLine.optional() }),
  /** `topic` is its text or its id. Without one, it is the first. */
  popTopic: onThread.extend({ topic: OneLine.optional() }),
  /** With a session, the thread that it is working on. */
  openThread: onThread.extend(onSession.shape),
  openThreadFile: onThread.extend({ entry: Reference.optional() }),
  resumeThread: inNewTerminal,
  startDebate: inNewTerminal.extend({ rounds: z.int().min(1).max(MAX_ROUNDS).optional() }),
  setThreadsFolder: z.strictObject({ path: File.optional() }),
  initThreads: z.strictObject({ path: File.optional() }),
  installClaudePlugin: nothing,
};

export type CommandName = keyof typeof commandArguments;
export type CommandArgument<Name extends CommandName> = z.infer<(typeof commandArguments)[Name]>;

export const commandNames = Object.keys(commandArguments) as CommandName[];
