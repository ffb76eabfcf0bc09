import { join } from 'node:path';
import { PresenceFiles } from '../../../extension/windows/presence';
import { holdersIn, processes } from '../holder/rig';
import { killTrees, runningProcesses } from './processes';

/** What runs on for one data folder without any editor. */
export class Held {
  constructor(readonly dataFolder: string) {}

  async holders() {
    return (await holdersIn(this.dataFolder).read()).living;
  }

  /** The pids of the real agents that run in holders. */
  async agentPids(): Promise<number[]> {
    const below = await Promise.all(
      (await this.holders()).map(({ process }) => processes.descendants(process.pid)),
    );
    return (await runningProcesses()).flatMap(({ pid, command }) =>
      below.flat().includes(pid) && /^(\S*claude|node \S*codex)( |$)/.test(command) ? pid : [],
    );
  }

  /** The pids of the background peers that are up. */
  async peers(): Promise<number[]> {
    const all = (await new PresenceFiles(this.dataFolder).readAll()).filter(({ background }) => background);
    const found = await Promise.all(all.map(({ host }) => processes.find(host.pid)));
    return found.flatMap((each, index) => (each?.start === all[index].host.start ? each.pid : []));
  }

  /** Holders first, or they would start another peer. */
  async killAll(): Promise<void> {
    await killTrees((await this.holders()).map(({ process }) => process.pid));
    const ours = join(this.dataFolder, 'bin', 'builds');
    await killTrees(
      (await runningProcesses()).flatMap(({ pid, command }) => (command.includes(ours) ? pid : [])),
    );
  }
}
