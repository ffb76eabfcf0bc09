import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '../../shared/model';
import type { SourceId, SourceLabel } from '../../shared/sessions';
import { agentOf, agents, sources } from '../agents';
import type { AgentSettings } from '../agents/settings';
import { Emitter } from '../system/events';
import { locateExecutable } from './executables';

interface Parts {
  readonly settings: AgentSettings;
  readonly apps: { has(agent: SourceId): boolean };
  readonly userHome: string;
}

/** The agents that a new session can be started with: in a terminal or, failing one, in an app of their own. */
export class InstalledAgents {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #all: readonly SourceLabel[] = [];

  constructor(private readonly parts: Parts) {}

  get all(): readonly SourceLabel[] {
    return this.#all;
  }

  readonly executableOf = (agent: AgentId): Promise<string | undefined> =>
    locateExecutable(agents[agent], this.parts.settings.executableOf(agent), this.parts.userHome);

  async refresh(): Promise<void> {
    const all: SourceLabel[] = [];
    for (const { id, label } of Object.values(sources)) {
      const agent = agentOf(id);
      if (agent ? await this.executableOf(agent.id) : this.parts.apps.has(id)) all.push({ id, label });
    }
    if (isDeepStrictEqual(all, this.#all)) return;
    this.#all = all;
    this.#changed.fire();
  }
}
