import { basename } from 'node:path';
import { extrasNameOf } from '../agents';
import { sessionHere } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { Processes } from '../system/processes';
import type { LaunchFiles, LaunchRecord } from './launchFiles';

interface Parts {
  readonly launchFiles: LaunchFiles;
  readonly agentStates: AgentStates;
  readonly processes: Processes;
}

/** Tells what the agent in a terminal was really launched with. One that the user started by hand has no extras. */
export class RunningLaunches {
  /** By terminal id. */
  readonly #known = new Map<string, { readonly pid: number; readonly launch: LaunchRecord | undefined }>();

  constructor(private readonly parts: Parts) {}

  async of(terminalId: string): Promise<LaunchRecord | undefined> {
    const { launchFiles, agentStates, processes } = this.parts;
    const { owner, extrasFolder } = sessionHere(agentStates.ofTerminal(terminalId)) ?? {};
    if (extrasFolder !== undefined)
      return basename(extrasFolder) === extrasNameOf(terminalId) ? launchFiles.read(terminalId) : undefined;
    if (owner?.kind !== 'interactive' && owner?.kind !== 'unknown') return undefined;
    // Windows does not tell which process holds a session's lock.
    if (!('pid' in owner)) return launchFiles.read(terminalId);
    const { pid } = owner;
    const known = this.#known.get(terminalId);
    if (known?.pid === pid) return known.launch;
    const written = await launchFiles.read(terminalId);
    const words = written && (await processes.commandLine(pid));
    // No answer is no proof that it lacks them, so it is asked again.
    if (written && !words) return undefined;
    const launch = words?.some((word) => word.includes(extrasNameOf(terminalId))) ? written : undefined;
    this.#known.set(terminalId, { pid, launch });
    return launch;
  }
}
