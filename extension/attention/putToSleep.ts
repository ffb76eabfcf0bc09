import * as l10n from '@vscode/l10n';
import { findTerminalAgent } from '../agents';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { LaunchFiles } from '../launch/launchFiles';
import { isOpen, type MessageFiles } from '../messages/messageFile';
import type { LiveSessions } from '../sessions/liveSessions';
import { sessionHere } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { Processes } from '../system/processes';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import type { Located } from '../workspaces/lookup';
import { orchestratorOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';
import { type SleepFacts, whyNoSleep } from './sleep';

export interface SleeperParts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly messageFiles: MessageFiles;
  readonly launchFiles: LaunchFiles;
  readonly heldAgents: Pick<HeldAgents, 'clientLineOf'>;
  readonly processes: Processes;
}

/** Throws why the agent has to stay awake. */
export async function assertMaySleep(located: Located, parts: SleeperParts): Promise<void> {
  const reason = whyNoSleep(await factsOf(located, parts));
  if (reason !== undefined)
    throw new Error(l10n.t('"{0}" stays awake. {1}', terminalTitle(located.terminal), reason));
}

/** Closes an idle agent's terminal, and keeps its row. It throws why it may not. */
export async function putToSleep(located: Located, parts: SleeperParts): Promise<void> {
  const { store, window } = parts;
  const { id } = located.terminal;
  const run = window.get(id);
  await assertMaySleep(located, parts);
  await store.updateTerminal(id, changeAgent({ asleep: true }));
  try {
    // Saving takes a moment, in which a turn may have begun.
    await assertMaySleep(located, parts);
  } catch (error) {
    await store.updateTerminal(id, changeAgent({ asleep: undefined }));
    throw error;
  }
  window.close(run);
}

/** Whether closing an idle agent's terminal would stop anything that still runs. */
export async function hasWorkLeft(located: Located, parts: SleeperParts): Promise<boolean> {
  const { id } = located.terminal;
  if (!sessionHere(parts.agentStates.ofTerminal(id))) return false;
  return (await factsOf(located, parts)).hasBackgroundJob || (await otherJobsIn(id, parts)).length > 0;
}

async function factsOf({ workspace, terminal }: Located, parts: SleeperParts): Promise<SleepFacts> {
  const { liveSessions, agentStates, messageFiles, launchFiles } = parts;
  const turnEnd =
    terminal.kind === 'agent'
      ? await findTerminalAgent(terminal.agent)?.extras?.readTurnEnd?.(
          await launchFiles.runningFolderOf(terminal.id),
        )
      : undefined;
  await liveSessions.refresh();
  const state = agentStates.ofTerminal(terminal.id);
  const session = sessionHere(state);
  if (!state || !session)
    throw new Error(l10n.t('No agent runs in "{0}" in this window.', terminalTitle(terminal)));
  const hasSubagent = state.subagents.some(({ status }) => status !== 'idle');
  const isLead = orchestratorOf(workspace)?.terminal.id === terminal.id;
  return {
    status: state.status,
    hasBackgroundJob:
      Boolean(session.hasBackgroundJob) ||
      hasSubagent ||
      (turnEnd?.sessionId === session.id && turnEnd.hasMoreToDo),
    hasOpenMessage: messageFiles
      .get(workspace.id)
      .messages.some(
        (message) => (message.to === terminal.id && isOpen(message)) || (isLead && message.unheard),
      ),
  };
}

/** The names of what else the terminal's shell has started, which would stop with it. */
export async function otherJobsIn(
  terminalId: string,
  { window, agentStates, heldAgents, processes }: SleeperParts,
): Promise<string[]> {
  const [shell, session] = [window.get(terminalId)?.shell, sessionHere(agentStates.ofTerminal(terminalId))];
  if (!shell || session?.owner.kind !== 'interactive') return [];
  const agentsLine = [session.owner.pid, ...session.ancestors, ...heldAgents.clientLineOf(terminalId)];
  const below = await Promise.all((await processes.descendants(shell.pid)).map((pid) => processes.find(pid)));
  return below.flatMap((each) =>
    each?.parentPid === shell.pid && !agentsLine.includes(each.pid) ? each.name : [],
  );
}
