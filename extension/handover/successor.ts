import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import { type AgentId, type AgentTerminal, MAX_NAME_LENGTH } from '../../shared/model';
import { homeFolderOf, labelOfAgent, type Mode, type TerminalAgent, terminalAgents } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { InstalledAgents } from '../launch/installed';
import type { RefusedFlags } from '../launch/refusedFlags';
import { isFolder } from '../system/files';
import { printable } from '../system/printable';
import { shortened } from '../system/text';
import { FailureWithButtons, type Ui } from '../system/ui';
import type { AgentFields } from '../workspaces/edits';
import type { PrivateValues } from '../workspaces/privateValues';
import { memberOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import type { Source } from './source';

export interface SuccessorParts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly installed: InstalledAgents;
  readonly refusedFlags: RefusedFlags;
  readonly settings: AgentSettings;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly ui: Ui;
}

/** What the terminal runs from now on. */
export type Successor = AgentFields & Required<Pick<AgentTerminal, 'session'>>;

export async function chooseAgent(
  { home }: Source,
  given: AgentId | undefined,
  { installed, ui }: SuccessorParts,
): Promise<TerminalAgent | undefined> {
  const others = terminalAgents.filter(({ id, inbox, leeway }) => id !== home.agent && inbox && leeway);
  const fitting =
    given === undefined ? await installed.among(others) : others.filter(({ id }) => id === given);
  if (fitting.length === 0)
    throw new Error(
      l10n.t(
        '{0} cannot take this conversation over. These can: {1}',
        labelOfAgent(given ?? '').label,
        others.map(({ id }) => id).join(', '),
      ),
    );
  if (fitting.length === 1) return fitting[0];
  const items = fitting.map((agent) => ({ label: agent.label, icon: agent.icon, agent }));
  return (await ui.pick(items, { title: l10n.t('Continue in which agent?') }))?.agent;
}

/** Throws what would keep the new agent from starting or from getting its brief, while nothing is stopped yet. */
export async function assertCanTakeOver(
  agent: TerminalAgent,
  source: Source,
  parts: SuccessorParts,
): Promise<string> {
  const { store, installed, refusedFlags, settings, ui } = parts;
  const { id, label, inbox, extras } = agent;
  const { slot, cwd, title } = source;
  const withSetting = (message: string, name: string): Error =>
    new FailureWithButtons(message, [
      { title: l10n.t('Open Settings'), run: () => ui.open({ setting: `aiWorkspace.${name}` }) },
    ]);
  if (slot && store.isReadOnly(slot.workspace.id))
    throw new Error(
      l10n.t('{0} was saved by a newer AI Workspace and is read-only here.', slot.workspace.name),
    );
  if (!(await isFolder(cwd))) throw new Error(l10n.t('The folder of "{0}" is gone: {1}', title, cwd));
  const executable = await installed.executableOf(id);
  if (executable === undefined)
    throw withSetting(l10n.t('{0} is not installed. Run: {1}', label, agent.installCommand), `${id}.path`);

  const isMember = memberOf(slot) !== undefined;
  const usesHooks = inbox?.needs === 'extras';
  if (usesHooks && !isMember && !settings.usesHooks(id))
    throw withSetting(l10n.t('{0} gets the brief through our hooks, which are turned off.', label), id);
  const needed = [
    ...(usesHooks ? (extras?.needs.hooks ?? []) : []),
    ...(isMember ? (extras?.needs.role ?? []) : []),
  ];
  const refusals = await refusedFlags.of({ agent, executable, home: homeOf(agent, source, settings) });
  const refused = refusals.find(({ flag }) => needed.includes(flag));
  if (refused)
    throw new Error(l10n.t('{0} refuses {1} here, and cannot take over without it.', label, refused.flag));
  return executable;
}

/** Nothing of the source's flags or variables is in it. Its conversation has an id before anything is started. */
export async function makeSuccessor(
  agent: TerminalAgent,
  { source, mode, executable }: { readonly source: Source; readonly mode: Mode; readonly executable: string },
  { privateValues, settings, userHome, platform }: SuccessorParts,
): Promise<Successor> {
  const { cwd } = source;
  const home = homeOf(agent, source, settings);
  const name = shortened(printable(source.title), MAX_NAME_LENGTH).trim();
  const installation = {
    executable,
    platform,
    homeFolder: homeFolderOf({ agent: agent.id, home }, userHome),
  };
  const stored = await agent.inbox?.createSession?.(installation, cwd, name);
  const session = { id: stored ?? randomUUID(), recorded: stored !== undefined };
  const { flags, fullAccess } = agent.parseArguments(mode.args);
  return {
    ...{ agent: agent.id, cwd, home, session, fullAccess },
    flags: await privateValues.conceal(flags),
    startedWith: { at: Date.now(), folder: cwd },
    conversationNames: { sessionId: session.id, name },
    ...{ ignoredName: undefined, nameIsNewest: undefined },
  };
}

function homeOf({ id }: TerminalAgent, { cwd }: Source, settings: AgentSettings): string | undefined {
  const configured = settings.defaultHomeOf(id);
  return configured && resolve(cwd, configured);
}
