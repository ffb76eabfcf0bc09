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
    const all = team && briefing ? [...servers, { ...team, name: 'role', args }] : servers;
    // One that is added takes the place of the user's of that name, and `threads` is a likely one.
    this.#all = all.map((server) => ({
      ...server,
      name: server.name.replace(/^(workspace_)?/, 'workspace_'),
    }));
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

  /** A tool's permission is named `<server>_<tool>`, which a server or a custom tool of the user's could spell too. */
  async owns(permission: string, directory: string | undefined): Promise<boolean> {
    const ours = this.#all.map(({ name }) => name);
    const fits = (name: string): boolean => permission.startsWith(`${name.replace(/[^\w-]/g, '_')}_`);
    if (!ours.some(fits)) return false;
    const { mcp, tool } = this.api.client;
    const [servers, tools] = await Promise.all([mcp.status({ directory }), tool.ids({ directory })]);
    if (!servers.data || !tools.data || tools.data.includes(permission)) return false;
    const fitting = Object.keys(servers.data).filter(fits);
    return fitting.length > 0 && fitting.every((name) => ours.includes(name));
  }
}
