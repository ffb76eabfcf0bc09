import * as vscode from 'vscode';
import type { AgentId } from '../../shared/model';
import { agentOf } from '../agents';
import { type AgentApps, isTitleOf, wayToSession } from '../sessions/apps';
import type { Session } from '../sessions/session';
import { waitUntil } from '../system/events';

const BECOME_ACTIVE_MS = 2000;

function appTabs(viewType: string | undefined): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      ({ input }) => viewType && input instanceof vscode.TabInputWebview && input.viewType.includes(viewType),
    );
}

async function show({ id, home, title }: Session, siblings: number): Promise<'tab' | 'view' | undefined> {
  const { app } = agentOf(home.agent);
  if (!app) return undefined;
  const way = app.tabs
    ? wayToSession(
        title,
        appTabs(app.tabs.viewType).map(({ label }) => label),
        siblings,
      )
    : 'view';
  if (way === 'tab' && app.tabs) await vscode.commands.executeCommand(app.tabs.openCommand, id);
  else if (way === 'view') await vscode.commands.executeCommand(app.viewCommand);
  return way;
}

/** Drives the agents' own extensions through their commands. */
export const agentApps: AgentApps = {
  has(agent: AgentId) {
    const { app } = agentOf(agent);
    return app !== undefined && vscode.extensions.getExtension(app.extensionId) !== undefined;
  },

  show: async (session, siblings) => (await show(session, siblings)) !== undefined,

  async startNew(agent) {
    const command = agentApps.has(agent) && agentOf(agent).app?.newCommand;
    if (command) await vscode.commands.executeCommand(command);
    return Boolean(command);
  },

  async close(session, siblings) {
    const { tabGroups } = vscode.window;
    const viewType = agentOf(session.home.agent).app?.tabs?.viewType;
    const active = (): vscode.Tab | undefined =>
      appTabs(viewType).find((tab) => tab.isActive && tab.group.isActive);
    const before = active();
    if ((await show(session, siblings)) !== 'tab') return false;
    // Only coming to the front tells which tab is the session's. One that was in front already raises no event.
    await waitUntil(() => active() !== before, tabGroups.onDidChangeTabs, BECOME_ACTIVE_MS);
    const tab = active();
    // One that was in front all along may be another session's, with ours slow to come.
    const isCertain = tab !== before || siblings <= 1 || isTitleOf(session.title, tab?.label ?? '');
    return tab !== undefined && isCertain && tabGroups.close(tab);
  },
};
