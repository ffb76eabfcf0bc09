import * as z from 'zod';
import { CommandLine, Id, Name, TerminalLocation } from './model';
import { SessionId } from './sessions';

/** A name or an id. */
const Reference = z.string().trim().min(1);

const nothing = z.strictObject({});
const inWorkspace = z.strictObject({ workspace: Reference.optional() });
const onTerminal = inWorkspace.extend({ terminal: Reference.optional() });
const newTerminal = inWorkspace.extend({ cwd: z.string().min(1).optional(), name: Name.optional() });
const newAgentTerminal = newTerminal.extend({
  worktree: z.string().trim().optional(),
  args: z.array(z.string()).max(200).optional(),
});
const onSession = z.strictObject({ session: SessionId.optional() });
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
  showDiagnostics: nothing,
};

export type CommandName = keyof typeof commandArguments;
export type CommandArgument<Name extends CommandName> = z.infer<(typeof commandArguments)[Name]>;

export const commandNames = Object.keys(commandArguments) as CommandName[];
