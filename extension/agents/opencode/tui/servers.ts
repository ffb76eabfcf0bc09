import { join } from 'node:path';
import type { ToolServer } from '../../extras';
import type { PluginSettings } from '../../reporting/protocol';
import type { Api } from './api';

/** Our tool servers. opencode keeps a set for each folder, in memory, and drops it when its settings change. */
export class Servers {
  readonly #all: readonly ToolServer[];
  readonly #adding = new Map<string, Promise<unknown>>();

  constructor(
    private readonly api: Api,
    { servers, briefing, extrasFolder }: PluginSettings,
  ) {
    const [team] = servers;
    const args = [join(extrasFolder, 'briefing.mjs')];
    this.#all = team && briefing ? [...servers, { ...team, name: 'workspace_role', args }] : servers;
    api.event.on('server.instance.disposed', ({ properties }) => this.#adding.delete(properties.directory));
  }

  /** Never rejects. */
  addTo(directory: string): Promise<unknown> {
    const add = ({ name, executable, args, env, longestCallSeconds }: ToolServer): Promise<unknown> => {
      const config = { type: 'local', command: [executable, ...args], environment: env };
      return this.api.client.mcp.add({
        directory,
        name,
        config: { ...config, timeout: longestCallSeconds * 1000 },
      });
    };
    const adding = this.#adding.get(directory) ?? Promise.allSettled(this.#all.map(add));
    this.#adding.set(directory, adding);
    return adding;
  }

  /** A tool's permission is named `<server>_<tool>`, which a server of the user's could spell too. */
  owns(permission: string): boolean {
    const ours = this.#all.map(({ name }) => name);
    const fits = (name: string): boolean => permission.startsWith(`${name.replace(/[^\w-]/g, '_')}_`);
    return ours.some(fits) && !this.api.state.mcp().some(({ name }) => !ours.includes(name) && fits(name));
  }
}
