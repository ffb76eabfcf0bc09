import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { terminalAgents } from '../../agents';
import type { Attention } from '../../attention/attention';
import { claimsOf } from '../../attention/planAlerts';
import { ANSWERS } from '../../driving/protocol';
import type { History } from '../../history/port';
import { repositoriesIn } from '../../history/repositories';
import { readWhole } from '../../history/transcripts/pages';
import type { Holders } from '../../holder/port';
import type { AnswerOf, ArgumentOf, Asked } from '../../hosts/protocol';
import { holdersOfTerminals } from '../../keepAlive/stops';
import type { InstalledAgents } from '../../launch/installed';
import { branchFor } from '../../launch/newAgent/branch';
import { argumentsOf } from '../../launch/newAgent/setup';
import type { NewTerminals } from '../../launch/newTerminals';
import type { AgentState } from '../../sessions/state/agentState';
import type { AgentStates } from '../../sessions/state/agentStates';
import { tryParseJson } from '../../system/json';
import { desktopOf } from '../../system/notifier';
import { findProjects, projectNamer } from '../../system/projects';
import { titleFinder } from '../../usage/titles';
import type { OtherWindows } from '../../windows/otherWindows';
import { requestAction } from '../../windows/requests';
import type { ActionTable } from '../actionTable';

export interface RequestParts {
  readonly actions: ActionTable;
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly history: History;
  readonly holders: Pick<Holders, 'read'>;
  readonly installed: InstalledAgents;
  readonly newTerminals: Pick<NewTerminals, 'existingFolder'>;
  readonly otherWindows: Pick<OtherWindows, 'living'>;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
}

/** The others need no app. */
export type AskedOfApp = Exclude<Asked, 'settle' | 'command' | 'findTerminal'>;
export type Handlers<Names extends Asked> = {
  readonly [Name in Names]: (argument: ArgumentOf<Name>) => Promise<AnswerOf<Name>>;
};

/** What a window on another machine may ask of this one. */
export function handlersFor(parts: RequestParts): Handlers<AskedOfApp> {
  const { actions, agentStates, attention, history, userHome } = parts;
  const run = (name: string, argument: object): Promise<undefined> =>
    actions.run(name, argument).then(() => undefined);

  function stateOf(id: string): AgentState {
    const state = agentStates.ofSession(id) ?? agentStates.ofTerminal(id);
    if (!state) throw new Error(l10n.t('That session is not running.'));
    return state;
  }

  function savedOf(id: string): { readonly workspace: string; readonly terminal: string } {
    const { saved } = stateOf(id);
    if (!saved) throw new Error(l10n.t('Add the session to a workspace first.'));
    return { workspace: saved.workspace.id, terminal: saved.terminal.id };
  }

  return {
    answer: async (argument) => {
      await attention.rescan();
      return run('answerPrompt', argument);
    },
    reply: async ({ agent, text }) => run('reply', { ...savedOf(agent), text }),
    cancelReply: async ({ agent, reply }) =>
      run('cancelDispatch', { workspace: savedOf(agent).workspace, dispatch: reply }),
    continue: async ({ agent }) => run('continueAgent', savedOf(agent)),
    join: ({ agent }) => run('joinSession', { session: agent }),
    markRead: ({ agent }) => run('markRead', { session: agent }),
    stop: async ({ agent }) => run('stopTerminal', { terminal: savedOf(agent).terminal }),

    async locate({ agent }) {
      const own = stateOf(agent);
      // A subagent asks in its parent's terminal.
      const {
        id,
        saved,
        session,
        unseenIn,
        place,
        cwd = userHome,
      } = agentStates.ofSession(own.session?.parentId ?? '') ?? own;
      const terminals = saved ? [saved.terminal.id] : [];
      const [holder] = holdersOfTerminals(
        (await parts.holders.read()).living,
        unseenIn ? [unseenIn] : terminals,
      );
      if (holder && saved) return { held: saved.terminal.id, folder: cwd };
      if (place.kind !== 'window') return { folder: cwd };
      const { socket = '', scope } = place.window;
      requestAction(socket, 'showHere', session ? { session: id } : { terminals }).catch(() => undefined);
      return { folder: tryParseJson(z.array(z.string()), scope)?.[1] ?? cwd };
    },

    async claim({ key, outlet }) {
      // A window at this machine's own desk tells whoever sits there, and is no rival. WSL's desk is the caller's.
      const hasRival =
        outlet === 'command' ||
        (outlet === 'system' && desktopOf(parts.platform, parts.env) === 'wsl') ||
        parts.otherWindows.living.some(({ remote }) => remote);
      return !hasRival || attention.claim(claimsOf(key)[outlet]);
    },

    async readWhole({ session, position }) {
      const stored = await history.find(session);
      return stored && readWhole(history, stored, position);
    },

    async usage({ spans }) {
      const { cells, problems } = await history.countUsage({ spans, isRepeated: true });
      const all = cells.flat();
      const [titles, projects] = await Promise.all([
        titleFinder(parts)(all),
        findProjects(all.map(({ cwd }) => cwd)),
      ]);
      const nameOf = projectNamer(projects.values());
      const described = cells.map((own) =>
        own.map(({ cwd = '', ...cell }) => {
          const project = projects.get(cwd);
          return {
            ...cell,
            title: titles.get(cell.sessionId),
            project: project && { root: project.root, name: nameOf(project) },
          };
        }),
      );
      return { cells: described, problems: [...problems] };
    },

    choices: async () => ({
      folders: [...new Set([...(await repositoriesIn(history)), userHome])],
      agents: (await parts.installed.among(terminalAgents)).map(({ id }) => id),
    }),

    async start({ task, ...setup }) {
      const cwd = await parts.newTerminals.existingFolder(setup.folder);
      const worktree = setup.worktree === true ? await branchFor(task, cwd) : setup.worktree || undefined;
      const request = {
        terminal: randomUUID(),
        agent: setup.agent,
        prompt: task,
        args: argumentsOf(setup),
        cwd,
        worktree,
      };
      const fate = ANSWERS.startAgent.parse(
        await actions.run('startAgent', { ...request, env: { ...parts.env } }),
      );
      if (fate.state === 'failed')
        throw new Error(l10n.t('"{0}" has not started. {1}', fate.name, fate.reason ?? ''));
      return fate;
    },
  };
}
