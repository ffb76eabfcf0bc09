import { isDeepStrictEqual } from 'node:util';
import type { StartableAgent } from '../../shared/agents';
import type { AgentId } from '../../shared/model';
import { agents, findTerminalAgent, labelOfAgent, terminalAgentOf } from '../agents';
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
