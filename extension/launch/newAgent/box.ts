import * as l10n from '@vscode/l10n';
import { labelOfAgent, terminalAgentOf } from '../../agents';
import { folderName } from '../../agents/defaultNames';
import { modelProblem } from '../../agents/models';
import type { History } from '../../history/port';
import { repositoriesIn } from '../../history/repositories';
import type { LiveSessions } from '../../sessions/liveSessions';
import { printable } from '../../system/printable';
import { shortened } from '../../system/text';
import type { PickItem, Ui } from '../../system/ui';
import type { Targets } from '../../workspaces/targets';
import { worktreeNameProblem } from '../../worktrees/names';
import { askFolderOnHost, askHost, type HostParts } from './onHost';
import { DEFAULT_MODE, FULL_ACCESS, modesOf, neverAsks, type Setup } from './setup';
import { type Habits, suggestFor } from './suggest';

export interface BoxParts extends HostParts {
  readonly history: History;
  readonly liveSessions: Pick<LiveSessions, 'all'>;
  readonly targets: Targets;
  readonly ui: Ui;
}

export interface BoxRow extends PickItem {
  /** Asks for another value. Absent on a row that starts the agent. */
  readonly change?: () => Promise<Partial<Setup> | undefined>;
  /** For this one start. It is not remembered. */
  readonly instead?: Partial<Setup>;
}

/** What is known of the chosen folder. */
export interface Ground {
  readonly hasWorktrees: boolean;
  /** The titles of the live agents that are editing its checkout. */
  readonly editors: readonly string[];
}

const LONGEST_TITLE = 40;

/** The rows under the task: Start, and then each choice with its value. */
export function rowsOf(
  setup: Setup,
  habits: Habits,
  { hasWorktrees, editors }: Ground,
  parts: BoxParts,
): BoxRow[] {
  const { history, targets, ui } = parts;
  const { host, folder, agent, model, worktree, mode } = setup;
  const { label, icon } = labelOfAgent(agent);
  const modes = modesOf(agent);
  const warning =
    mode === FULL_ACCESS || neverAsks(agent)
      ? l10n.t('Full access: runs commands without asking')
      : undefined;
  const worktreeRow = {
    icon: 'git-branch',
    label: l10n.t('Worktree: {0}', typeof worktree === 'string' ? worktree : describeWorktree(worktree)),
    change: () => askWorktree(ui),
  };
  const modeRow: BoxRow = {
    icon: iconOfMode(mode),
    label: l10n.t('Mode: {0}', modes.find(({ id }) => id === mode)?.label ?? mode),
    async change() {
      const items = modes.map((each) => ({
        ...each,
        icon: iconOfMode(each.id),
        description: each.args.join(' '),
      }));
      const chosen = await ui.pick(items, { title: l10n.t('Mode') });
      return chosen && { mode: chosen.id };
    },
  };
  const hostRow = {
    icon: 'remote',
    label: l10n.t('Host: {0}', host ?? l10n.t('This machine')),
    change: () => askHost(parts),
  };
  const start =
    host === undefined
      ? l10n.t('Start {0} in {1}', label, folderName(folder))
      : l10n.t('Start {0} in {1} on {2}', label, folderName(folder), host);
  return [
    { icon: 'play', label: start, description: warning },
    ...suggestionsOf(editors, label, warning),
    ...(parts.hosts.all.length > 0 ? [hostRow] : []),
    {
      icon: 'folder',
      label: l10n.t('Folder: {0}', folderName(folder)),
      description: folder,
      async change() {
        const title = l10n.t('Folder for {0}', label);
        const chosen = await (habits.folders
          ? askFolderOnHost(title, habits.folders, ui)
          : targets.pickFolder(title, repositoriesIn(history)));
        if (chosen === undefined || chosen === folder) return undefined;
        // Full access was given for the folder before.
        return { folder: chosen, mode: mode === FULL_ACCESS ? DEFAULT_MODE : mode };
      },
    },
    {
      icon,
      label: l10n.t('Agent: {0}', label),
      async change() {
        const chosen = await ui.pick(habits.agents.map(labelOfAgent), { title: l10n.t('Agent') });
        return chosen && chosen.id !== agent ? suggestFor(chosen.id, folder, habits) : undefined;
      },
    },
    {
      icon: 'chip',
      label: l10n.t('Model: {0}', model || l10n.t('Default')),
      change: () => askModel(setup, habits, parts),
    },
    ...(hasWorktrees ? [worktreeRow] : []),
    ...(neverAsks(agent) ? [] : [modeRow]),
  ];
}

function suggestionsOf(
  [first, ...others]: readonly string[],
  agent: string,
  warning: string | undefined,
): BoxRow[] {
  if (first === undefined) return [];
  const title = printable(shortened(first, LONGEST_TITLE));
  return [
    {
      icon: 'lightbulb',
      label: l10n.t('Start {0} in a new worktree', agent),
      description: warning,
      detail:
        others.length === 0
          ? l10n.t('"{0}" is editing this checkout. A worktree keeps their edits apart.', title)
          : l10n.t(
              '{0} agents are editing this checkout. A worktree keeps their edits apart.',
              others.length + 1,
            ),
      instead: { worktree: true },
    },
  ];
}

function iconOfMode(mode: string): string {
  return mode === FULL_ACCESS ? 'unlock' : 'shield';
}

function describeWorktree(isNew: boolean): string {
  return isNew ? l10n.t('New, named after the task') : l10n.t('None');
}

async function askWorktree(ui: Ui): Promise<Partial<Setup> | undefined> {
  const title = l10n.t('Worktree');
  const items = [false, true, undefined].map((worktree) => ({
    worktree,
    label: worktree === undefined ? l10n.t('Name one…') : describeWorktree(worktree),
  }));
  const chosen = await ui.pick(items, { title });
  if (!chosen) return undefined;
  const prompt = l10n.t('The name of a branch, new or not');
  const worktree =
    chosen.worktree ??
    (await ui.input({ title, prompt, problemOf: (text) => worktreeNameProblem(text.trim()) }))?.trim();
  return worktree === undefined ? undefined : { worktree };
}

/** No agent lists its models without the network, so those in use stand in. */
async function askModel(
  { agent }: Setup,
  { used }: Habits,
  { liveSessions, ui }: BoxParts,
): Promise<Partial<Setup> | undefined> {
  const known = [
    ...terminalAgentOf(agent).modelAliases,
    ...used.flatMap((each) => (each.agent === agent ? each.model : [])),
    ...liveSessions.all.flatMap(({ home, model = '' }) => (home.agent === agent ? model : [])),
  ].filter((model) => modelProblem(agent, model) === undefined);
  const items = [...new Set(['', ...known]), undefined].map((model) => ({
    model,
    label: model === '' ? l10n.t('Default') : (model ?? l10n.t('Name one…')),
  }));
  const title = l10n.t('Model');
  const chosen = await ui.pick(items, { title });
  if (!chosen) return undefined;
  const model =
    chosen.model ?? (await ui.input({ title, problemOf: (text) => modelProblem(agent, text) }))?.trim();
  return model === undefined ? undefined : { model };
}
