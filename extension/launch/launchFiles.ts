import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { type AgentTerminal, RoleKind } from '../../shared/model';
import {
  type AddedExtras,
  type Extra,
  EXTRAS,
  EXTRAS_NAME,
  extrasNameOf,
  homeFolderOf,
  type LiveSession,
  meterFolderOf,
  PLUGIN_COPY_NAME,
  relayFolderIn,
  terminalAgentOf,
  terminalAgents,
} from '../agents';
import type { AgentSettings } from '../agents/settings';
import { isFile, listFolder, writePrivate, writtenAt } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';
import { Origin } from '../system/origin';
import { AS_NODE } from '../system/runtime';
import type { Command } from '../system/shells';
import { isAbandoned, thisMachine, whence } from '../system/thisMachine';
import type { WorkspaceStore } from '../workspaces/store';
import { type Briefing, stamped } from './roles/briefing';
import { reportingOf } from './reporting';
import { ToolServers } from './toolServers';
import { UsersVariables, type VariableSources } from './usersVariables';

/** What a terminal was last launched with. */
const LaunchRecord = z.object({
  terminalId: z.string(),
  token: z.string(),
  kind: RoleKind.optional(),
  roleVersion: z.string().optional(),
  outsideFiles: z.array(z.string()).readonly(),
  /** Where the agent looks for its files, if it was launched before they moved to the data folder. */
  folder: z.string().optional(),
  /** Of a launch that no workspace has. From then on its files stay only while its agent reports. */
  keptUntil: z.number().optional(),
  origin: Origin.optional(),
});
export type LaunchRecord = z.infer<typeof LaunchRecord>;

interface Parts extends VariableSources {
  readonly dataFolder: string;
  /** Undefined for the command line. */
  readonly editorId: string | undefined;
  /** The background peer has no settings of its own for the history tools to go by. */
  readonly isBackground?: boolean;
  readonly platform: NodeJS.Platform;
  /** Where the extension's package has its programs. */
  readonly bundleFolder: string;
  readonly settings: Pick<AgentSettings, 'usesHooks' | 'usesThreads' | 'historyTools'>;
}

/** How one launch differs from the usual. */
export interface LaunchLimits {
  readonly joinDaemon?: boolean;
  /** No workspace has its terminal, so it gets no tools. */
  readonly isUnsaved?: boolean;
  /** To give the conversation. */
  readonly name?: string;
  /** The names of the flags of ours that the agent is not to get. */
  readonly refused?: readonly string[];
  /** Left out where the agent is started without the user's shell. */
  readonly addedFlags?: () => Promise<readonly string[] | undefined>;
}

export interface Equipment extends Pick<AddedExtras, 'flags' | 'env'> {
  /** Those that were due, and need a refused flag or a plugin that cannot load. */
  readonly missing: readonly Extra[];
}

/** Its agent may wait that long at a dialog before it reports. */
const UNSAVED_KEPT_MS = 7 * 86_400_000;

/** The files that give a terminal's agent its role, its tools, its hooks and its token. */
export class LaunchFiles {
  readonly #copied = new Set<string>();
  readonly #servers: ToolServers;
  readonly #usersVariables: UsersVariables;

  constructor(private readonly parts: Parts) {
    this.#servers = new ToolServers(parts, this.#copyOf(PLUGIN_COPY_NAME));
    this.#usersVariables = new UsersVariables(parts);
  }

  /** The folder that the terminal's running agent was given. */
  async runningFolderOf(terminalId: string): Promise<string> {
    return (await this.read(terminalId))?.folder ?? this.#folderOf(terminalId);
  }

  /** An agent outside the editor has a folder of its own, or it could take the messages of the terminal's next launch. */
  #folderOf(terminalId: string, isOutside = this.parts.editorId === undefined): string {
    return join(
      this.parts.dataFolder,
      'kits',
      extrasNameOf(isOutside ? `${terminalId} outside` : terminalId),
    );
  }

  /** No files, and the user's flags alone, if there is nothing to give this agent. */
  async write(
    terminal: AgentTerminal,
    briefing: Briefing | undefined,
    flags: readonly string[],
    {
      joinDaemon = false,
      isUnsaved = false,
      name,
      refused = [],
      addedFlags = () => Promise.resolve([]),
    }: LaunchLimits = {},
  ): Promise<Equipment> {
    const { dataFolder, editorId, isBackground, userHome, platform, settings } = this.parts;
    const { id: terminalId, agent, cwd } = terminal;
    const { extras, prompts } = terminalAgentOf(agent);
    const isDue: Record<Extra, boolean> = {
      role: briefing !== undefined,
      hooks: extras?.reports ?? (prompts?.readRequest !== undefined && settings.usesHooks(agent)),
      // The daemon has its own tools, whatever a client asks for.
      threads: settings.usesThreads(agent) && !joinDaemon && !isUnsaved,
      history: settings.historyTools() !== 'off' && !joinDaemon && !isUnsaved,
    };
    const missing = EXTRAS.filter(
      (extra) => isDue[extra] && extras?.needs[extra].some((flag) => refused.includes(flag)),
    );
    const gets = (extra: Extra): boolean => isDue[extra] && !missing.includes(extra);

    const folder = this.#folderOf(terminalId);
    const token = randomBytes(24).toString('hex');
    const given = gets('role') ? briefing : undefined;
    const homeFolder = homeFolderOf(terminal, userHome);
    const { team, threads, history } = await this.#servers.of({
      folder,
      member: given && { terminalId, token, kind: given.kind },
      threads: gets('threads'),
      history: gets('history')
        ? { cwd, agent, homeFolder, editorId: isBackground ? undefined : editorId }
        : undefined,
    });
    const role = given && team && { briefing: stamped(given), tools: team };
    const reporting =
      gets('hooks') && extras?.reports ? reportingOf(terminalAgentOf(agent), this.parts) : undefined;
    const relay =
      gets('hooks') && !reporting
        ? await this.#program('prompt-relay.cjs', [relayFolderIn(dataFolder)])
        : undefined;
    const meter = relay && {
      folder: meterFolderOf(dataFolder, { agent, folder: homeFolder }),
      userHome,
      program: (name: string) => this.#program(name, []),
      addedFlags,
    };
    const added = await extras?.add({
      extras: { folder, answersFolder: this.#answersFolder, role, relay, reporting, meter, threads, history },
      name,
      flags,
      refused,
      cwd,
      homeFolder,
      platform,
      usersVariables: () => this.#usersVariables.of(terminal),
    });
    if (!added) {
      await this.#discard(folder);
      return { flags, env: {}, missing: reporting ? EXTRAS.filter((extra) => isDue[extra]) : missing };
    }
    const { outsideFiles } = added;
    await this.#removeOutside(
      (await readLaunch(folder))?.outsideFiles.filter((file) => !outsideFiles.includes(file)),
    );
    const launch: LaunchRecord = {
      terminalId,
      token,
      kind: given?.kind,
      roleVersion: given?.version,
      outsideFiles,
      keptUntil: isUnsaved ? Date.now() + UNSAVED_KEPT_MS : undefined,
      origin: thisMachine(),
    };
    await writePrivate(join(folder, 'launch.json'), formatJson(launch));
    return { flags: added.flags, env: added.env, missing };
  }

  read(terminalId: string): Promise<LaunchRecord | undefined> {
    return readLaunch(this.#folderOf(terminalId));
  }

  async accepts(terminalId: string, token: string): Promise<boolean> {
    const given = Buffer.from(token);
    for (const isOutside of [false, true]) {
      const issued = Buffer.from((await readLaunch(this.#folderOf(terminalId, isOutside)))?.token ?? '');
      if (issued.length > 0 && given.length === issued.length && timingSafeEqual(given, issued)) return true;
    }
    return false;
  }

  /** Those of terminals that are neither saved nor open, and from which no running agent has its plugin. */
  async discardSpent(
    store: WorkspaceStore,
    isOpen: (terminalId: string) => boolean,
    running: readonly Pick<LiveSession, 'extrasFolder'>[],
  ): Promise<void> {
    const folder = join(this.parts.dataFolder, 'kits');
    const launches = await Promise.all(
      (await listFolder(folder)).map(async (name) => ({
        name,
        ...(await readLaunch(join(folder, name))),
      })),
    );
    await store.reload();
    // A workspace that cannot be read may still have the terminal.
    if (store.problems.length > 0) return;
    const inUse = running.map(({ extrasFolder = '' }) => basename(extrasFolder));
    for (const { name, terminalId: id, keptUntil = 0, origin = {} } of launches) {
      if (id === undefined || keptUntil > Date.now() || inUse.includes(name)) continue;
      if (store.locate(id) || isOpen(id)) continue;
      const launchedAt = await writtenAt(join(folder, name, 'launch.json'));
      // Only its own machine can tell whether its agent runs.
      if (whence(origin, launchedAt) !== 'elsewhere' || isAbandoned(launchedAt))
        await this.#discard(join(folder, name));
    }
  }

  get #answersFolder(): string {
    return join(this.parts.dataFolder, 'answers');
  }

  async #discard(folder: string): Promise<void> {
    await this.#removeOutside((await readLaunch(folder))?.outsideFiles);
    await rm(folder, { recursive: true, force: true });
  }

  async #removeOutside(files: readonly string[] = []): Promise<void> {
    for (const file of files.filter((each) => EXTRAS_NAME.test(basename(each)))) {
      // At worst the user is asked again.
      await Promise.allSettled(
        terminalAgents.map(async ({ extras }) => extras?.keepAnswers?.(dirname(file), this.#answersFolder)),
      );
      await rm(file, { force: true });
    }
  }

  /** Each editor has its own copies, since the plugin's files name its runtime. */
  #copyOf(name: string): string {
    return join(this.parts.dataFolder, 'programs', this.parts.editorId ?? 'cli', name);
  }

  /** It runs from a copy, since an update deletes the extension's folder while agents still start it. */
  async #program(name: string, args: readonly string[]): Promise<Command> {
    const { bundleFolder } = this.parts;
    const copy = this.#copyOf(name);
    if (!this.#copied.has(name) || !(await isFile(copy)))
      await writePrivate(copy, await readFile(join(bundleFolder, name), 'utf8'));
    this.#copied.add(name);
    return { executable: process.execPath, args: [copy, ...args], env: AS_NODE };
  }
}

async function readLaunch(folder: string): Promise<LaunchRecord | undefined> {
  return tryReadJson(LaunchRecord, join(folder, 'launch.json'));
}
