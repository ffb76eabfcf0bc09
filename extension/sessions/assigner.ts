import * as l10n from '@vscode/l10n';
import type { AgentId, AgentTerminal, SavedTerminal } from '../../shared/model';
import { homeVariableFor, labelOfAgent } from '../agents';
import { isSameFolder } from '../system/paths';
import type { Ui } from '../system/ui';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { becomeAgent, changeAgent } from '../workspaces/edits';
import { savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';
import { wrongClaims } from './claims';
import type { LiveSessions, ObservedChoice } from './liveSessions';
import { environmentOf } from './processLaunch';
import type { SessionTracker } from './tracker';

interface Parts {
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly tracker: SessionTracker;
  readonly userHome: string;
  readonly ui: Ui;
}

/** Lets the user say which conversation a terminal has. */
export class SessionAssigner {
  constructor(private readonly parts: Parts) {}

  async assignByHand(terminal: SavedTerminal): Promise<void> {
    const { window, tracker } = this.parts;
    const open = window.get(terminal.id);
    if (tracker.matches.has(terminal.id) && !open?.client) {
      throw new Error(
        l10n.t(
          'The conversation that runs in "{0}" is known. Switch it in the agent itself.',
          terminalTitle(terminal),
        ),
      );
    }
    const agent = open?.client?.agent ?? (terminal.kind === 'agent' ? terminal.agent : undefined);
    const choices = await this.#choicesFor(terminal, agent);
    if (choices.length === 0)
      throw new Error(l10n.t('No conversation is free to give to "{0}".', terminalTitle(terminal)));
    await this.#ask(terminal, choices);
  }

  async askAmong(terminalId: string, sessionIds: readonly string[]): Promise<void> {
    const { store, window } = this.parts;
    const terminal = store.locate(terminalId)?.terminal;
    const { client, sessionId } = window.get(terminalId) ?? {};
    if (!terminal || !client) return;
    const choices = await this.#choicesFor(terminal, client.agent);
    const among = choices.filter(({ id }) => sessionIds.includes(id) || id === sessionId);
    if (among.length > 0) await this.#ask(terminal, among);
  }

  /** Those of the terminal's own folder first, and none that another terminal shows. */
  async #choicesFor(terminal: SavedTerminal, agent: AgentId | undefined): Promise<ObservedChoice[]> {
    const { liveSessions, window, otherWindows } = this.parts;
    const others = [...window.terminals.filter(({ id }) => id !== terminal.id), ...otherWindows.holdings];
    const choices = (await liveSessions.listChoices(agent))
      .filter(({ id }) => !others.some(({ sessionId }) => sessionId === id))
      .sort((a, b) => b.activeAt - a.activeAt);
    const local = await Promise.all(
      choices.map(async ({ cwd }) => cwd !== undefined && isSameFolder(cwd, terminal.cwd)),
    );
    return [...choices.filter((_, index) => local[index]), ...choices.filter((_, index) => !local[index])];
  }

  async #ask(terminal: SavedTerminal, choices: readonly ObservedChoice[]): Promise<void> {
    const { ui, store, window, userHome } = this.parts;
    const choice = await pickSession(terminal, choices, ui);
    if (!choice) return;
    const { id: sessionId, agent, recorded, homeFolder, cwd = terminal.cwd } = choice;
    const fields = {
      session: { id: sessionId, recorded },
      home: homeVariableFor(agent, homeFolder, userHome),
      cwd,
    };
    const isRunning = window.get(terminal.id)?.client !== undefined;
    window.apply(window.get(terminal.id), { type: 'clientIdentified', sessionId });
    await store.updateTerminal(terminal.id, (saved) =>
      saved.kind === 'agent' && saved.agent === agent
        ? { ...saved, ...fields, ...(!isRunning && withoutItsRun(saved)) }
        : becomeAgent({ ...fields, agent, flags: [], fullAccess: false })(saved),
    );
    const ownership = { terminalId: terminal.id, sessionId, justTaken: true };
    for (const id of wrongClaims(ownership, store.workspaces, (each) => window.get(each) !== undefined)) {
      await store.updateTerminal(id, changeAgent({ session: undefined }));
    }
  }
}

/** The endpoint and mode of the terminal's last run say nothing of another conversation. */
function withoutItsRun({ startedWith }: AgentTerminal): Partial<AgentTerminal> {
  return { shownMode: undefined, startedWith: startedWith && { ...startedWith, ...environmentOf(), at: 0 } };
}

async function pickSession(
  terminal: SavedTerminal,
  choices: readonly ObservedChoice[],
  ui: Ui,
): Promise<ObservedChoice | undefined> {
  const savedId = savedSessionIdOf(terminal);
  const items = choices.map((choice) => ({
    choice,
    label: choice.title?.replace(/\s+/g, ' ') ?? choice.id,
    description: [
      labelOfAgent(choice.agent).label,
      new Date(choice.activeAt).toLocaleString(ui.language),
      ...(choice.id === savedId ? [l10n.t('saved now')] : []),
    ].join(' · '),
    detail: [choice.cwd, choice.id].filter(Boolean).join(' · '),
  }));
  const picked = await ui.pick(items, {
    title: l10n.t('Which conversation belongs to "{0}"?', terminalTitle(terminal)),
    placeholder: l10n.t('Press Escape to leave it as it is'),
    matchOnDetail: true,
    staysOpen: true,
  });
  return picked?.choice;
}
