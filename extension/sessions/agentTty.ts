import { findTerminalAgent } from '../agents';
import type { Processes } from '../system/processes';
import type { ReadJobs } from '../system/processes/jobs';
import type { OpenTerminal } from '../windows/openTerminal';
import type { RunningSession } from './session';

/** The device of a terminal whose agent runs. Undefined while the shell or another program reads the keys. */
export async function ttyReadByAgent(
  { shell, client }: OpenTerminal,
  session: RunningSession | undefined,
  processes: Processes,
  readJobs: ReadJobs,
): Promise<string | undefined> {
  const keyboard = findTerminalAgent(session?.agent ?? client?.agent)?.keyboard;
  if (!shell || !keyboard) return undefined;
  const agentPid = session?.owner.kind === 'interactive' ? session.owner.pid : client?.process?.pid;
  const inTab = await processes.descendants(shell.pid);
  // The agent need not run below the shell.
  const elsewhere = agentPid && !inTab.includes(agentPid) ? await processes.descendants(agentPid) : [];
  const commandLines = await Promise.all([...inTab, ...elsewhere].map((pid) => processes.commandLine(pid)));
  if (commandLines.some((words) => words && keyboard.editsDraft(words))) return undefined;

  const jobs = await readJobs([shell.pid, ...inTab]);
  const started = jobs.filter(({ pid }) => pid !== shell.pid);
  // Beside a suspended agent, the foreground job is some other program.
  if (started.some((job) => job.isStopped) || !started.some((job) => job.isForeground)) return undefined;
  return jobs.find(({ pid }) => pid === shell.pid)?.tty;
}
