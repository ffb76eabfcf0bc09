import * as l10n from '@vscode/l10n';
import { lookOf } from '../../shared/statusLook';
import { labelOfAgent } from '../agents';
import type { Opener } from '../launch/opener';
import type { SessionOpener } from '../launch/sessionOpener';
import { type AgentState, projectNamerFor } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { SessionTargets } from '../sessions/targets';
import { action, type Actions } from '../system/action';
import type { PickItem, Ui } from '../system/ui';
import { nothing, onSession } from '../workspaces/arguments';
import type { Attention } from './attention';
import { sortByNeed } from './byNeed';

interface Parts {
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly sessionTargets: SessionTargets;
  readonly opener: Opener;
  readonly sessionOpener: SessionOpener;
  readonly ui: Ui;
}

type Destination = Pick<AgentState, 'id' | 'saved' | 'session'>;

/** After this long, the key starts again at the most urgent, unless the user is still at the last one. */
const ROUND_MS = 30_000;

/** The ways to an agent from the keyboard. */
export function goToActions(parts: Parts): Actions {
  const { agentStates, attention, sessionTargets, opener, sessionOpener, ui } = parts;
  const isUnread = (state: AgentState): boolean => attention.unreadOf(state) !== undefined;
  const isSettled = (state: AgentState): boolean => !attention.limitNeedsUser(state);
  const keyOf = ({ id, status }: AgentState): string => `${id} ${status}`;
  let round = { visited: [] as AgentState[], at: 0 };

  async function goTo({ id, saved, session }: Destination): Promise<void> {
    const target = saved && !session ? undefined : await sessionTargets.session(id);
    if (target) await sessionOpener.goTo(target);
    else if (saved) await opener.goTo(saved);
  }

  function nextInRound(): AgentState | undefined {
    const { needing } = sortByNeed(attention.watched, isUnread, isSettled);
    const last = round.visited.at(-1);
    const goesOn = last && (Math.abs(Date.now() - round.at) < ROUND_MS || attention.isLookedAt(last));
    const visited = [
      ...(goesOn ? round.visited : []),
      ...needing.filter((state) => attention.isLookedAt(state)),
    ];
    const fresh = needing.find((state) => !visited.map(keyOf).includes(keyOf(state)));
    const next = fresh ?? needing.find((state) => !attention.isLookedAt(state)) ?? needing[0];
    round = { visited: [...(fresh ? visited : []), ...(next ? [next] : [])], at: Date.now() };
    return next;
  }

  function switcherItems(): (PickItem & Destination)[] {
    const projectOf = projectNamerFor(agentStates.current);
    const agents = attention.watched.filter(({ agent, isSubagent }) => agent !== undefined && !isSubagent);
    const { needing, others } = sortByNeed(agents, isUnread, isSettled);
    const itemOf = (state: AgentState, group: string): PickItem & Destination => {
      const { id, saved, session, title, branch, agent = '' } = state;
      const { icon, words } = lookOf(state, isUnread(state));
      const facts = [words, projectOf(state), branch, labelOfAgent(agent).label];
      return {
        id,
        saved,
        session,
        group,
        icon,
        label: title,
        description: facts.filter(Boolean).join(' · '),
      };
    };
    return [
      ...needing.map((state) => itemOf(state, l10n.t('needs you'))),
      ...others.map((state) => itemOf(state, l10n.t('live'))),
    ];
  }

  return {
    /** Without a session, it is the switcher over all of them. A past one is resumed. */
    goToSession: action({
      title: 'Go to Session',
      keys: { chord: 's' },
      menus: [{ on: 'agent', when: 'hasSession && !isOpen && !canOpen && !unseen', group: '1_open@1' }],
      secondClick: 'runs',
      argument: onSession,
      async run({ session }) {
        const options = { title: l10n.t('Which session?'), matchOnDescription: true };
        const chosen =
          session === undefined
            ? await ui.pick(switcherItems(), options, sessionTargets.pastItems())
            : { id: session };
        if (chosen) await goTo(chosen);
      },
    }),

    goToNextWaiting: action({
      title: 'Go to Next Waiting Agent',
      inPalette: 'hasNeeds',
      keys: { chord: 'j', direct: { key: 'ctrl+alt+j', mac: 'cmd+alt+j', takenInCursor: true } },
      argument: nothing,
      async run() {
        const next = nextInRound();
        if (next) await goTo(next);
        else ui.status(l10n.t('No agent is waiting'));
      },
    }),
  };
}
