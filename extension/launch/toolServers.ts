import { join } from 'node:path';
import { GRANT_VARIABLE, type HistoryGrant } from '../../shared/historyTools';
import type { RoleKind } from '../../shared/model';
import { MAX_WAIT_SECONDS, TOOL_SERVER_NAME } from '../../shared/teamTools';
import { type LaunchExtras, PLUGIN_COPY_NAME, type ToolServer } from '../agents';
import { isFolder } from '../system/files';
import type { Command } from '../system/shells';
import { copyPlugin, copyPluginTexts, PLUGIN_TOOLS, type PluginSource, serverIn, standbyIn } from './plugin';

interface Parts extends Omit<PluginSource, 'runtime'> {
  /** Undefined for the command line. */
  readonly editorId: string | undefined;
  readonly platform: NodeJS.Platform;
}

interface Member {
  readonly terminalId: string;
  readonly token: string;
  readonly kind: RoleKind;
}

interface Wanted {
  /** Private to the terminal. */
  readonly folder: string;
  readonly member: Member | undefined;
  readonly threads: boolean;
  readonly history: HistoryGrant | undefined;
}

/** Time for a reload, on top of the longest wait. */
const CALL_SLACK_SECONDS = 300;

/** Which servers a launch gets, and the tools of each. All are the one program in the plugin's copy. */
export class ToolServers {
  readonly #source: PluginSource;
  #isCopied = false;

  constructor(
    private readonly parts: Parts,
    private readonly copy: string,
  ) {
    this.#source = { ...parts, runtime: process.execPath };
  }

  async of(wanted: Wanted): Promise<Pick<LaunchExtras, 'threads' | 'history'> & { team?: ToolServer }> {
    const { folder, member, threads, history } = wanted;
    if (!member && !threads && !history) return {};
    if (!this.#isCopied || !(await isFolder(this.copy))) await copyPlugin(this.#source, this.copy);
    this.#isCopied = true;
    // The history tools join a server that runs anyway.
    const grant = member ? undefined : history;
    return {
      team: member && withHistory(this.#teamServer(member), history),
      threads: threads ? await this.#threads(folder, grant) : undefined,
      history: grant && withHistory(this.#onStandby('workspace_history', []), grant),
    };
  }

  /** It starts at once: it is sure to be used, and an update may take the runtime away before then. */
  #teamServer({ terminalId, token, kind }: Member): ToolServer {
    const program = serverIn(this.#source, this.copy, [kind]);
    const identity = {
      AI_WORKSPACE_TERMINAL: terminalId,
      AI_WORKSPACE_TOKEN: token,
      ...(this.parts.editorId === undefined && { AI_WORKSPACE_OUTSIDE: '1' }),
    };
    return {
      ...program,
      name: TOOL_SERVER_NAME,
      env: { ...program.env, ...identity },
      longestCallSeconds: MAX_WAIT_SECONDS + CALL_SLACK_SECONDS,
    };
  }

  async #threads(folder: string, grant: HistoryGrant | undefined): Promise<LaunchExtras['threads']> {
    // An agent without plugins may not follow a change of the list, so it gets the whole.
    const tools = withHistory(this.#onStandby('threads', ['threads']), grant);
    if (!grant) return { plugin: this.copy, tools };
    const plugin = join(folder, PLUGIN_COPY_NAME);
    const server = withHistory(standbyIn(this.#source, this.copy, PLUGIN_TOOLS), grant);
    await copyPluginTexts(this.#source, plugin, server);
    return { plugin, tools };
  }

  #onStandby(name: string, sets: readonly string[]): ToolServer {
    return { ...standbyIn(this.#source, this.copy, sets), name, longestCallSeconds: CALL_SLACK_SECONDS };
  }
}

function withHistory<Server extends Command>(server: Server, grant: HistoryGrant | undefined): Server {
  if (!grant) return server;
  const env = { ...server.env, [GRANT_VARIABLE]: JSON.stringify(grant) };
  return { ...server, args: [...server.args, 'history'], env };
}
