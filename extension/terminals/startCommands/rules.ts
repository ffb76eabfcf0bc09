import { type AgentId, CommandLine, type SavedTerminal } from '../../../shared/model';
import { EXTRAS_NAME, findTerminalAgent, type TerminalAgent, terminalAgents } from '../../agents';
import { commandsIn, programOf, type TypedCommand } from './commands';
import { harmlessShapeOf } from './harmless';
import { isTrivial } from './trivial';

export interface TypedAgentCommand {
  readonly agent: AgentId;
  /** The agent's arguments. Undefined if the shell would expand any of them. */
  readonly args: readonly string[] | undefined;
  /** What the line assigns to the agent's home variable, if that can be known. A leading `~` is kept. */
  readonly home: string | undefined;
}

/**
 * Only a `known` or a `plain` line may be saved without asking. Takes the line exactly as typed: a
 * leading space is the shells' way to keep a command out of history.
 */
export function classifyCommand(line: string): 'known' | 'plain' | 'other' | 'trivial' | 'agent' | 'private' {
  if (/^\s/.test(line)) return 'private';
  // One whose conversation cannot be told comes back as any other command does.
  const agent = findTerminalAgent(agentCommandIn(line)?.agent);
  if (agent && !agent.isInteractive) return 'agent';
  if (!CommandLine.safeParse(line).success || commandsIn(line).every(isTrivial)) return 'trivial';
  return harmlessShapeOf(line) ?? 'other';
}

/** Returns the agent that the command line runs, else the saved terminal's agent. */
export function agentRunBy(line: string | undefined, saved: SavedTerminal | undefined): AgentId | undefined {
  return (
    agentCommandIn(line ?? '')?.agent ??
    (saved?.kind === 'agent' ? findTerminalAgent(saved.agent)?.id : undefined)
  );
}

/** Whether the line opens a conversation of this agent that nothing will tell us of. One of ours, run again, will. */
export function runsUntraced(line: string, agent: AgentId): boolean {
  const typed = agentCommandIn(line);
  if (typed?.agent !== agent || EXTRAS_NAME.test(line)) return false;
  return findTerminalAgent(agent)?.isInteractive?.(typed.args ?? []) ?? false;
}

/** Returns the first agent that the line runs. */
export function agentCommandIn(line: string): TypedAgentCommand | undefined {
  const commands = commandsIn(line);
  for (const [index, command] of commands.entries()) {
    const agent = terminalAgents.find((each) => runs(command, each));
    if (!agent) continue;
    const home = [...commands.slice(0, index).filter(({ exports }) => exports), command]
      .flatMap(({ assignments }) => assignments)
      .findLast(({ name }) => name === agent.homeVariable)?.value;
    const { args } = command;
    return {
      agent: agent.id,
      args: args.some(({ dynamic, tilde }) => dynamic || tilde) ? undefined : args.map(({ text }) => text),
      home: home?.text && !home.dynamic ? home.text : undefined,
    };
  }
  return undefined;
}

function runs({ program }: TypedCommand, { executable, npmPackage }: TerminalAgent): boolean {
  return program === executable || program === programOf(npmPackage ?? executable);
}
