import { randomUUID } from 'node:crypto';
import type { AgentTerminal } from '../../shared/model';
import { type Start, terminalAgentOf, terminalAgents } from '../agents';
import { type Command, shellKindOf } from '../system/shells';
import type { Tabs, TabSpec } from '../windows/tabs';
import { changeAgent } from '../workspaces/edits';
import { launchFolderOf } from '../workspaces/lookup';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { tabTitle } from '../workspaces/titles';
import { agentCommandOf, type CommandParts } from './agentCommand';
import { type AgentLaunch, type LaunchStep, sessionIdOf } from './planRestore';
import type { RoleLaunch } from './roles/roleLaunch';

interface Parts extends CommandParts {
  readonly roleLaunch: RoleLaunch;
  readonly titleSync: { nameForLaunch(terminal: AgentTerminal, start: Start): Promise<string | undefined> };
  readonly tabs: Tabs;

  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly platform: NodeJS.Platform;
}

/** A launch whose every fact is on disk. */
export interface Prepared {
  readonly spec: TabSpec;
  readonly command?: Command;
  /** Absent if the agent will choose it. */
  readonly sessionId?: string;
}

/** Works out the tab and the command of each launch, and saves what a crash must not lose. */
export class LaunchPreparer {
  constructor(private readonly parts: Parts) {}

  async prepare(
    { terminal, launch }: LaunchStep,
    executable: string | undefined,
    once: readonly string[],
  ): Promise<Prepared> {
    const { id: terminalId } = terminal;
    const givenName =
      terminal.kind === 'agent' && launch
        ? await this.parts.titleSync.nameForLaunch(terminal, launch.start)
        : undefined;
    const name = tabTitle(this.parts.store.locate(terminalId)?.terminal ?? terminal);
    const cwd = launchFolderOf(terminal);
    const location = this.parts.store.locate(terminalId)?.workspace.terminalLocation;
    const env = Object.fromEntries(
      terminalAgents.flatMap((agent) => agent.inheritedVariables.map((variable) => [variable, null])),
    );
    if (terminal.kind === 'plain' || !launch) return { spec: { name, cwd, location, env } };

    const agent = terminalAgentOf(terminal.agent);
    const { roleLaunch, privateValues } = this.parts;
    const program = executable ?? agent.executable;
    const given = {
      executable: program,
      flags: await privateValues.reveal(terminal.flags),
      aliasFlags: await privateValues.reveal(terminal.startedWith?.aliasFlags ?? []),
    };
    const {
      flags: chosen,
      fullAccess,
      hasFullAccess,
      ...restored
    } = await agentCommandOf(terminal, launch, given, this.parts);
    const { flags, env: equipped } = await roleLaunch.equip(terminal, chosen, launch.joinDaemon);
    const start = await this.#saveStart(
      terminal,
      { ...launch, fullAccess: hasFullAccess },
      program,
      givenName,
    );
    const args = agent.launchArguments({ ...launch, start, name: givenName, flags, fullAccess, once });

    // Variables go on the line, where they outrank whatever an rc file exports.
    const command = { ...restored, args, env: { ...equipped, ...restored.env } };
    const spec = {
      name,
      cwd,
      location,
      agent: agent.id,
      colour: terminal.colour,
      env: { ...env, [agent.homeVariable]: terminal.home ?? null },
      shell: shellKindOf(await this.parts.tabs.defaultShell()) ? undefined : this.#standardShell(),
    };
    return { spec, command, sessionId: sessionIdOf(start) };
  }

  /** An id that we choose is on disk before the agent hears of it, so no crash can orphan its conversation. */
  async #saveStart(
    terminal: AgentTerminal,
    launch: AgentLaunch,
    executable: string,
    name?: string,
  ): Promise<Start> {
    const { store, roleLaunch } = this.parts;
    let { start } = launch;
    const changes: Partial<AgentTerminal> =
      launch.fullAccess === terminal.fullAccess ? {} : { fullAccess: launch.fullAccess };
    if (terminal.asleep) changes.asleep = undefined;
    const { cwd, startedWith } = terminal;
    if (store.locate(terminal.id)?.terminal.cwd !== cwd) Object.assign(changes, { cwd, startedWith });
    if (start.kind === 'new') {
      const stored = await roleLaunch.createSession(terminal, executable, name);
      const id =
        stored ?? (terminalAgentOf(terminal.agent).acceptsSessionId ? (start.id ?? randomUUID()) : undefined);
      start = stored === undefined ? { kind: 'new', id } : { kind: 'resume', id: stored };
      if (id !== undefined && id !== terminal.session?.id) changes.session = { id, recorded: false };
    }
    if (Object.keys(changes).length > 0) await store.updateTerminal(terminal.id, changeAgent(changes));

    return start;
  }

  /** For a user whose default shell has a syntax that we cannot quote for. */
  #standardShell(): string {
    return this.parts.platform === 'win32' ? 'powershell.exe' : '/bin/sh';
  }
}
