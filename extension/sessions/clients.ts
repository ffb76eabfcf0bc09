import type { AgentId } from '../../shared/model';
import { type TerminalAgent, terminalAgentOf, terminalAgents } from '../agents';
import type { Processes, ProcessInfo } from '../system/processes';
import { agentCommandIn } from '../terminals/startCommands/rules';
import { type Client, type OpenTerminal, rootOf } from '../windows/openTerminal';
import type { RunningSession } from './session';

/** What runs an agent in a terminal under which no session can be found, if anything does. */
export async function findClient(
  open: OpenTerminal,
  untraced: readonly Pick<RunningSession, 'agent' | 'owner'>[],
  launchFolder: string | undefined,
  processes: Processes,
): Promise<Client | undefined> {
  const { command, tab, screen } = open;
  const root = rootOf(open);
  const found = root && (await nearestAgentProcess(root.pid, processes));
  if (!found) {
    // Git Bash and some wrappers cut the line of descent.
    const typed = agentCommandIn(command?.line ?? '');
    if (!typed || terminalAgentOf(typed.agent).isInteractive) return undefined;
    return { agent: typed.agent, args: typed.args ?? [], cwd: tab?.cwd };
  }
  const {
    agent,
    process: { pid, start },
  } = found;
  const args = await argumentsOf(pid, processes);
  const { mayBeClient } = terminalAgentOf(agent);
  if (!args || !mayBeClient) return undefined;
  const client = {
    agent,
    args,
    process: { pid, start },
    cwd: (await processes.workingFolder(pid)) ?? tab?.cwd,
  };
  if (mayBeClient(args)) return client;
  // Our own launch is traced by its lock or its title. On Windows neither may be known, nor its folder.
  const isUntraceable =
    !screen && untraced.some((each) => each.agent === agent && each.owner.kind === 'unknown');
  return isUntraceable ? { ...client, cwd: client.cwd ?? launchFolder, since: start } : undefined;
}

/** The words after the program, which an npm install runs as a script. */
export async function argumentsOf(pid: number, processes: Processes): Promise<readonly string[] | undefined> {
  const [program, ...words] = (await processes.commandLine(pid)) ?? [];
  if (program === undefined) return undefined;
  const isRuntime = /(^|[\\/])(node|bun)(\.exe)?$/i.test(program);
  return isRuntime ? words.slice(words.findIndex((word) => !word.startsWith('-')) + 1) : words;
}

/** Anything further down is a daemon or a tool that this one has started. */
async function nearestAgentProcess(
  shellPid: number,
  processes: Processes,
): Promise<{ agent: AgentId; process: ProcessInfo } | undefined> {
  for (const pid of await processes.descendants(shellPid)) {
    const process = await processes.find(pid);
    const isNamedAfter = ({ executable }: TerminalAgent): boolean =>
      process?.name.toLowerCase().split(/[^a-z]/)[0] === executable;
    const agent = terminalAgents.find(isNamedAfter);
    if (agent && process) return { agent: agent.id, process };
  }
  return undefined;
}
