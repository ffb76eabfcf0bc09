import { isDeepStrictEqual } from 'node:util';
import type { StartableAgent } from '../../shared/agents';
import type { AgentId } from '../../shared/model';
import { agents, findTerminalAgent, labelOfAgent, type TerminalAgent, terminalAgentOf } from '../agents';
import type { AgentSettings } from '../agents/settings';
import { Emitter } from '../system/events';
import { locateExecutable } from './executables';
import { newSessionCommandOf } from './newTerminalActions';

interface Parts {
  readonly settings: AgentSettings;
  readonly apps: { has(agent: AgentId): boolean };
  readonly userHome: string;
}

/** The agents that a new session can be asked of, and which of them are there. */
export class InstalledAgents {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #all: readonly StartableAgent[] = [];

  constructor(private readonly parts: Parts) {}

  get all(): readonly StartableAgent[] {
    return this.#all;
  }

  readonly executableOf = (agent: AgentId): Promise<string | undefined> =>
    locateExecutable(terminalAgentOf(agent), this.parts.settings.executableOf(agent), this.parts.userHome);

  has(agent: AgentId): boolean {
    return this.#all.some(({ id, installed }) => id === agent && installed);
  }

  /** Those to offer: the ones that are installed now. With none, the first, whose launch says how to install it. */
  async among(candidates: readonly TerminalAgent[]): Promise<TerminalAgent[]> {
    await this.refresh();
    const present = candidates.filter(({ id }) => this.has(id));
    return present.length > 0 ? present : candidates.slice(0, 1);
  }

  async refresh(): Promise<void> {
    const all: StartableAgent[] = [];
    for (const agent of agents) {
      const { id } = agent;
      const [command, inTerminal] = [newSessionCommandOf(agent), findTerminalAgent(id) !== undefined];
      const installed = inTerminal ? (await this.executableOf(id)) !== undefined : this.parts.apps.has(id);
      if (command) all.push({ ...labelOfAgent(id), command, inTerminal, installed });
    }
    if (isDeepStrictEqual(all, this.#all)) return;
    this.#all = all;
    this.#changed.fire();
  }
}
