// What a window does at its start about the agents that have run without it.
import * as l10n from '@vscode/l10n';
import type { AgentSettings } from '../agents/settings';
import type { Opener } from '../launch/opener';
import type { LiveSessions } from '../sessions/liveSessions';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { shortList } from '../system/text';
import type { Ui } from '../system/ui';
import type { OtherWindows } from '../windows/otherWindows';
import type { Presence } from '../windows/presence';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { Attention } from './attention';
import type { Reattacher } from '../terminals/reattacher';

interface Parts {
  /** The dead windows whose place this one took, newest first. */
  readonly predecessors: readonly Presence[];
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly reattacher: Reattacher;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly opener: Opener;
  readonly settings: AgentSettings;
  readonly ui: Ui;
}

export async function comeBackToHeld(parts: Parts): Promise<void> {
  await parts.liveSessions.refresh();
  await parts.attention.rescan();
  // Before their tabs are back, since to show one is to read it.
  await tellNews(parts);
  if (parts.settings.restoreOnStartup() !== 'never') await giveTabsBack(parts);
}

/** Only the first window tells, and only of what has happened since the last one. */
async function tellNews({ otherWindows, agentStates, attention, ui }: Parts): Promise<void> {
  const windows = otherWindows.all.filter(
    ({ presence }) =>
      presence.editorId !== undefined && !presence.background && presence.elsewhere === undefined,
  );
  if (windows.some(({ alive, presence }) => alive && presence.unsavedSessions)) return;
  const leftAt = Math.max(0, ...windows.flatMap(({ alive, presence }) => (alive ? [] : presence.updatedAt)));
  const saved = [...agentStates.current.byTerminal.values()];
  const unseen = saved.filter(({ unseenIn, since }) => unseenIn !== undefined && since > leftAt);
  const named = (states: readonly AgentState[]): string => shortList(states.map(({ title }) => `"${title}"`));
  const waiting = named(unseen.filter(({ id }) => attention.waiting.some((each) => each.id === id)));
  const failed = named(
    [...unseen, ...saved.filter(({ isOpen }) => !isOpen)].filter(({ status }) => status === 'error'),
  );
  const finished = named(unseen.filter((state) => attention.unreadOf(state) !== undefined));
  const news = [
    waiting && l10n.t('Waiting for you: {0}.', waiting),
    failed && l10n.t('Failed: {0}.', failed),
    finished && l10n.t('Finished: {0}.', finished),
  ].filter(Boolean);
  if (news.length === 0) return;
  ui.notify(
    waiting || failed ? 'warning' : 'info',
    l10n.t('Agents have worked on without the editor. {0}', news.join(' ')),
    {
      title: l10n.t('Show in Dashboard'),
      action: 'openDashboard',
    },
  );
  for (const state of unseen) await attention.markTold(state);
}

/** To those that had one in the window before this. It starts nothing, and so asks nothing. */
async function giveTabsBack({
  predecessors,
  store,
  window,
  reattacher,
  agentStates,
  opener,
}: Parts): Promise<void> {
  const last = predecessors.find(({ terminals }) => terminals.length > 0);
  const hadTab = last?.terminals.flatMap(({ id, shell, running }) => (shell && running ? id : [])) ?? [];
  // After a reload they come back by themselves.
  await reattacher.whenSettled(hadTab);
  const ids = hadTab.filter((id) => agentStates.ofTerminal(id)?.unseenIn === id);
  if (ids.length > 0 && window.activeWorkspaceId === undefined)
    window.setActiveWorkspace(last?.activeWorkspaceId);
  await Promise.all(
    store.workspaces.flatMap((workspace) => {
      const own = workspace.terminals.flatMap(({ id }) => (ids.includes(id) ? id : []));
      return own.length > 0 ? opener.open(workspace, own, { mayRunElsewhere: true }) : [];
    }),
  );
}
