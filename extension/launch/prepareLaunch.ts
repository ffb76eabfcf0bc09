import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal, SavedTerminal } from '../../shared/model';
import {
  type Extra,
  inheritedVariables,
  nameOfFlag,
  type Refusal,
  type Start,
  type TerminalAgent,
  terminalAgentOf,
} from '../agents';
import type { TitleSync } from '../sessions/titleSync';
import { type Command } from '../system/shells';
import type { Lack } from '../windows/terminalState';
import type { TabSpec } from '../windows/tabs';
import { changeAgent } from '../workspaces/edits';
import { launchFolderOf } from '../workspaces/lookup';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { tabTitle } from '../workspaces/titles';
import { type AgentCommand, agentCommandOf, type CommandParts } from './agentCommand';
import { type AgentLaunch, type LaunchStep, sessionIdOf } from './planRestore';
import type { RefusedFlags } from './refusedFlags';
import type { RoleLaunch } from './roles/roleLaunch';

interface Parts extends CommandParts {
  readonly roleLaunch: RoleLaunch;
  readonly refusedFlags: RefusedFlags;
  readonly titleSync: Pick<TitleSync, 'nameForLaunch'>;
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
}

/** Outside the editor, a saved terminal lends a launch only its role, its hooks and its name. */
export type Where = 'tab' | 'outside';

/** A launch whose every fact is on disk. */
export interface Prepared {
  readonly spec: TabSpec;
  readonly command?: Command;
  /** Absent if the agent will choose it. */
  readonly sessionId?: string;
  readonly lack?: Lack;
  /** The names of the flags of ours that its command has, and can do without. */
  readonly added?: readonly string[];
}

/** For this launch alone. */
export interface LaunchOptions {
  /** Arguments such as a first prompt. */
  readonly once?: readonly string[];
  /** It has just exited with our flags, so it gets none that it can do without. */
  readonly plain?: Pick<Lack, 'said'>;
}

/** Works out the terminal and the command of each launch, and saves what a crash must not lose. */
export class LaunchPreparer {
  constructor(private readonly parts: Parts) {}

  async prepare(
    step: LaunchStep,
    executable: string | undefined,
    { once = [], plain }: LaunchOptions,
    where: Where,
  ): Promise<Prepared> {
    const { store, titleSync, roleLaunch } = this.parts;
    const { terminal, launch } = step;
    const isSaved = store.locate(terminal.id) !== undefined;
    if (!isSaved && where === 'tab') throw new Error(l10n.t('That terminal is no longer in a workspace.'));
    if (terminal.kind === 'plain' || !launch || !isSaved) return this.#unsaved(step, executable, true);

    const agent = terminalAgentOf(terminal.agent);
    const program = executable ?? agent.executable;
    const name = await titleSync.nameForLaunch(terminal, launch.start);
    const {
      flags: chosen,
      fullAccess,
      hasFullAccess,
      ...restored
    } = await this.#commandOf(terminal, launch, program);
    const ours = agent.trial.flags.map(nameOfFlag);
    const refusals = plain ? [] : await this.#refusalsOf(terminal, program);
    const refused = plain ? ours : refusals.map(({ flag }) => flag);
    const { flags, env, missing } = await roleLaunch.addExtras(terminal, chosen, {
      ...launch,
      name,
      refused,
      addedFlags: () => this.#addedFlags(terminal, program),
    });
    const start = await this.#startOf(
      terminal,
      launch.start,
      plain ? undefined : { executable: program, name },
    );
    const newId = launch.start.kind === 'new' ? sessionIdOf(start) : undefined;
    await this.#save(terminal, newId, where === 'tab' ? { fullAccess: hasFullAccess } : undefined);
    const whole = { ...launch, start, name, flags, fullAccess, once, refused };
    const args = agent.launchArguments(whole);
    const plainArgs = agent.launchArguments({ ...whole, flags: chosen, refused: ours });
    const added = args.filter((word) => !plainArgs.includes(word)).map(nameOfFlag);
    const lack = lackOf(agent, missing, refusals, plain);
    // Variables go on the line, where they outrank whatever an rc file exports.
    const command = { ...restored, args, env: { ...env, ...restored.env } };
    return {
      spec: tabSpecOf(terminal, this.parts.store),
      command,
      sessionId: sessionIdOf(start),
      lack,
      added,
    };
  }

  /** Writes no file, and so gives no role, hooks or plugin. */
  preview(step: LaunchStep, executable: string | undefined): Promise<Prepared> {
    return this.#unsaved(step, executable, false);
  }

  /** A terminal that no workspace has gets only the plugin without which no later snapshot would have it. */
  async #unsaved(
    { terminal, launch }: LaunchStep,
    executable: string | undefined,
    mayWrite: boolean,
  ): Promise<Prepared> {
    const spec = tabSpecOf(terminal, this.parts.store);
    if (terminal.kind === 'plain' || !launch) return { spec };
    const agent = terminalAgentOf(terminal.agent);
    const {
      flags: chosen,
      fullAccess,
      hasFullAccess,
      ...restored
    } = await this.#commandOf(terminal, launch, executable ?? agent.executable);
    // A stored conversation keeps its own name, which may be newer.
    const name = launch.start.kind === 'new' && terminal.namedBy === 'user' ? terminal.name : undefined;
    const refused = (await this.#refusalsOf(terminal, executable ?? agent.executable)).map(
      ({ flag }) => flag,
    );
    const { flags, env } =
      mayWrite && agent.extras?.reports
        ? await this.parts.roleLaunch.addExtras(terminal, chosen, { name, refused, isUnsaved: true })
        : { flags: chosen, env: {} };
    const args = agent.launchArguments({ ...launch, name, flags, fullAccess, once: [], refused });
    return {
      spec,
      command: { ...restored, args, env: { ...env, ...restored.env } },
      sessionId: sessionIdOf(launch.start),
    };
  }

  #refusalsOf({ agent, home }: AgentTerminal, executable: string): Promise<Refusal[]> {
    return this.parts.refusedFlags.of({ agent: terminalAgentOf(agent), executable, home });
  }

  /** What its last run was seen to get counts too, since its shell may be another than the one that we ask. */
  async #addedFlags(
    { agent, startedWith }: AgentTerminal,
    executable: string,
  ): Promise<string[] | undefined> {
    const { refusedFlags, privateValues } = this.parts;
    const words = await refusedFlags.wordsAddedTo(executable);
    if (!words) return undefined;
    const { flags } = terminalAgentOf(agent).parseArguments(words);
    const seen = await privateValues.reveal(startedWith?.aliasFlags ?? []);
    // Plain words hold no private value.
    return [...seen, ...flags.filter((flag) => typeof flag === 'string')];
  }

  async #commandOf(terminal: AgentTerminal, launch: AgentLaunch, executable: string): Promise<AgentCommand> {
    const { privateValues } = this.parts;
    const flags = await privateValues.reveal(terminal.flags);
    const aliasFlags = await privateValues.reveal(terminal.startedWith?.aliasFlags ?? []);
    return agentCommandOf(terminal, launch, { executable, flags, aliasFlags }, this.parts);
  }

  /** A new conversation gets its id now, where its agent allows that. A plain launch has none stored for it. */
  async #startOf(
    terminal: AgentTerminal,
    start: Start,
    toStore: { readonly executable: string; readonly name: string | undefined } | undefined,
  ): Promise<Start> {
    if (start.kind !== 'new') return start;
    const stored =
      toStore && (await this.parts.roleLaunch.createSession(terminal, toStore.executable, toStore.name));
    if (stored !== undefined) return { kind: 'resume', id: stored };
    return {
      kind: 'new',
      id: terminalAgentOf(terminal.agent).acceptsSessionId ? (start.id ?? randomUUID()) : undefined,
    };
  }

  /** An id that we choose is on disk before the agent hears of it, so no crash can orphan its conversation. */
  async #save(
    terminal: AgentTerminal,
    newId: string | undefined,
    ran: { readonly fullAccess: boolean } | undefined,
  ): Promise<void> {
    const { store } = this.parts;
    const saved = store.locate(terminal.id)?.terminal;
    const { cwd, startedWith } = terminal;
    const changes: Partial<AgentTerminal> = {
      ...(ran && ran.fullAccess !== terminal.fullAccess && ran),
      ...(ran && saved?.cwd !== cwd && { cwd, startedWith }),
      ...(saved?.kind === 'agent' && saved.asleep && { asleep: undefined }),
      ...(newId !== undefined &&
        newId !== terminal.session?.id && { session: { id: newId, recorded: false } }),
    };
    if (Object.keys(changes).length > 0) await store.updateTerminal(terminal.id, changeAgent(changes));
  }
}

export function tabSpecOf(terminal: SavedTerminal, store: Pick<WorkspaceStore, 'locate'>): TabSpec {
  const saved = store.locate(terminal.id);
  const spec = {
    name: tabTitle(saved?.terminal ?? terminal),
    cwd: launchFolderOf(terminal),
    location: saved?.workspace.terminalLocation,
    env: Object.fromEntries(inheritedVariables.map((variable) => [variable, null])),
  };
  if (terminal.kind === 'plain') return spec;
  const { agent, colour, home = null } = terminal;
  return { ...spec, agent, colour, env: { ...spec.env, [terminalAgentOf(agent).homeVariable]: home } };
}

function lackOf(
  { extras }: TerminalAgent,
  missing: readonly Extra[],
  refusals: readonly Refusal[],
  plain: LaunchOptions['plain'],
): Lack | undefined {
  if (missing.length === 0) return undefined;
  const blamed = refusals.find(({ flag }) => missing.some((extra) => extras?.needs[extra].includes(flag)));
  return { extras: missing, cause: blamed?.cause ?? (plain ? 'exit' : 'flags'), ...plain };
}
