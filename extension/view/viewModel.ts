import * as l10n from '@vscode/l10n';
import type { AttentionState, Marks, Need } from '../../shared/attention';
import type { AgentDetail } from '../../shared/detail';
import type { HostsState } from '../../shared/hosts';
import type { DashboardState } from '../../shared/protocol';
import type { QuotaState } from '../../shared/quota';
import { labelOfAgent } from '../agents';
import type { Attention } from '../attention/attention';
import type { Collisions } from '../changes/live/collisions';
import type { Hosts } from '../hosts/hosts';
import type { InstalledAgents } from '../launch/installed';
import { resultsOf } from '../launch/results';
import { isUnderway, type Message, type MessageFiles } from '../messages/messageFile';
import type { Dismissals } from '../sessions/dismissals';
import type { Homes } from '../sessions/homes';
import type { LiveSessions } from '../sessions/liveSessions';
import type { Quotas } from '../sessions/quota/quotas';
import { type AgentState, type AllStates, projectNamerFor } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { canGoTo } from '../sessions/state/places';
import type { Recovery } from '../snapshots/recovery/recovery';
import { disposeTogether, type Event } from '../system/events';
import type { Outcomes } from '../terminals/outcomes';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import { detailOf } from './agentDetail';
import { menuOf, type RowFacts } from './agentRows';
import { buildSessions } from './buildSessions';
import { buildView } from './buildView';
import { limitNeedOf } from './limits';
import { collisionMarks, marksOf } from './marks';
import { withHosts } from './withHosts';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly homes: Homes;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly collisions: Collisions;
  readonly messageFiles: MessageFiles;
  readonly recovery: Recovery;
  readonly outcomes: Outcomes;
  readonly dismissals: Dismissals;
  readonly installed: InstalledAgents;
  readonly quotas: Quotas;
  readonly hosts: Hosts;
}

/** Projects the agents' states into the slices that every dashboard shows. */
export class ViewModel {
  readonly #rowFacts: RowFacts = {
    isReadOnly: (id) => this.parts.store.isReadOnly(id),
    isUnread: (state) => this.parts.attention.unreadOf(state) !== undefined,
    willContinue: (state) => this.parts.attention.willContinue(state),
    hasOtherAccount: (home) => this.parts.homes.accountsBeside(home).length > 0,
  };

  constructor(private readonly parts: Parts) {}

  readonly onDidChange: Event = (listener) => {
    const { attention, collisions, messageFiles, dismissals, installed } = this.parts;
    // Attention passes on every change of the agents' states.
    return disposeTogether(
      ...[attention, collisions, messageFiles, dismissals, installed].map(({ onDidChange }) =>
        onDidChange(listener),
      ),
    );
  };

  build(): DashboardState & AttentionState & QuotaState & HostsState {
    const { store, window, liveSessions, agentStates, installed, hosts } = this.parts;
    const facts = { ...this.#rowFacts, states: agentStates.current };
    const { recovery, messageFiles } = this.parts;
    const lost = new Set(recovery.lost.terminals.map(({ id }) => id));
    return {
      ...buildView({
        ...facts,
        workspaces: store.workspaces,
        activeWorkspaceId: window.activeWorkspaceId,
        storeProblems: store.problems,
        agentProblems: [...liveSessions.problems, ...hosts.problems],
        isAwaited: ({ workspace, terminal: { id } }) =>
          lost.has(id) ||
          messageFiles.get(workspace.id).messages.some((each) => each.to === id && isUnderway(each)),
        resultsOf: (ids) => resultsOf(ids, this.parts),
      }),
      ...withHosts(this.listsHere(), { sessions: hosts.sessions, needs: hosts.needs, marks: hosts.marks }),
      hostTroubles: hosts.troubles,
      agents: installed.all,
      ...this.parts.quotas.state,
    };
  }

  /** Of this machine's agents alone. */
  listsHere(): Pick<DashboardState, 'sessions'> & AttentionState {
    const { agentStates, attention, dismissals } = this.parts;
    const facts = { ...this.#rowFacts, states: agentStates.current };
    const projectOf = projectNamerFor(facts.states);
    return {
      sessions: buildSessions({ ...facts, isDismissed: (id) => dismissals.has(id) }),
      needs: attention.waiting.map((state) => this.#needOf(state, facts, projectOf(state))),
      marks: this.#marks(facts.states),
    };
  }

  detailOf(state: AgentState): AgentDetail {
    return detailOf(state, this.#messagesAround(state), this.#rowFacts);
  }

  #messagesAround({ saved }: AgentState): readonly Message[] {
    return saved ? this.parts.messageFiles.get(saved.workspace.id).messages : [];
  }

  #needOf(state: AgentState, facts: RowFacts, project: string | undefined): Need {
    const { id, agent, title, branch, since, uncertain = false, detail, session } = state;
    const { place } = this.parts.agentStates.ofSession(session?.parentId ?? '') ?? state;
    return {
      id,
      menu: menuOf(state, facts),
      agent: agent === undefined ? undefined : labelOfAgent(agent),
      name: title,
      project,
      branch,
      since,
      uncertain,
      detail,
      where: canGoTo(place)
        ? undefined
        : place.kind === 'closed-window'
          ? l10n.t('Its window is closed.')
          : l10n.t('It runs outside the editor.'),
      prompts: this.parts.attention.promptsOf(state),
      limit:
        session && limitNeedOf(state, this.#messagesAround(state), this.parts.homes.nameOf(session.home)),
      canJoin: session && this.parts.attention.joined.awaitsConsent(session),
    };
  }

  #marks(states: AllStates): AttentionState['marks'] {
    const { attention, collisions } = this.parts;
    const { byTerminal, bySession } = states;
    const colliding = collisionMarks(collisions.all, states);
    const marks: Record<string, Marks> = {};
    // The later one wins, and of a conversation that is saved twice that is the terminal which has it.
    for (const state of [...byTerminal.values(), ...bySession.values()]) {
      const found = marksOf(state, {
        unread: attention.unreadOf(state) !== undefined,
        contextUsed: attention.contextUsedBy(state),
        collisions: colliding.get(state.sessionId ?? ''),
        messages: this.#messagesAround(state),
      });
      if (found && state.sessionId !== undefined) marks[state.sessionId] = found;
    }
    return marks;
  }
}
