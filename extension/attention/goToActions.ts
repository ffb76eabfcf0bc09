import * as l10n from '@vscode/l10n';
import { lookOf } from '../../shared/statusLook';
import { labelOfAgent } from '../agents';
import type { HostTabs } from '../hosts/tabs';
import type { Opener } from '../launch/opener';
import type { SessionOpener } from '../launch/sessionOpener';
import type { SessionTargets } from '../sessions/targets';
import { action, type Actions } from '../system/action';
import type { PickItem, Ui } from '../system/ui';
import { nothing, onSession } from '../workspaces/arguments';
import { sortByNeed } from './byNeed';
import { type Destination, type DestinationParts, destinationsOf } from './destinations';

interface Parts extends DestinationParts {
  readonly sessionTargets: SessionTargets;
  readonly opener: Opener;
  readonly sessionOpener: SessionOpener;
  readonly hostTabs: Pick<HostTabs, 'goTo'>;
  readonly ui: Ui;
}

type Chosen = Pick<Destination, 'id' | 'saved' | 'session' | 'host'>;

/** After this long, the key starts again at the most urgent, unless the user is still at the last one. */
const ROUND_MS = 30_000;

/** The ways to an agent from the keyboard. */
export function goToActions(parts: Parts): Actions {
  const { sessionTargets, opener, sessionOpener, ui } = parts;
  const keyOf = ({ id, status }: Destination): string => `${id} ${status}`;
  const sorted = (all: readonly Destination[]): Record<'needing' | 'others', Destination[]> =>
    sortByNeed(
      all,
      ({ isUnread }) => isUnread,
      ({ isSettled }) => isSettled,
    );
  let round = { visited: [] as Destination[], at: 0 };

  async function goTo({ id, saved, session, host }: Chosen): Promise<void> {
    if (host !== undefined) return parts.hostTabs.goTo(id);
    const target = saved && !session ? undefined : await sessionTargets.session(id);
    if (target) await sessionOpener.goTo(target);
    else if (saved) await opener.goTo(saved);
  }

  function nextInRound(): Destination | undefined {
    const all = destinationsOf(parts);
    const { needing } = sorted(all);
    const isAtLast = all.some(({ id, isLookedAt }) => isLookedAt && id === round.visited.at(-1)?.id);
    const goesOn = Math.abs(Date.now() - round.at) < ROUND_MS || isAtLast;
    const visited = [...(goesOn ? round.visited : []), ...needing.filter(({ isLookedAt }) => isLookedAt)];
    const fresh = needing.find((each) => !visited.map(keyOf).includes(keyOf(each)));
    const next = fresh ?? needing.find(({ isLookedAt }) => !isLookedAt) ?? needing[0];
    round = { visited: [...(fresh ? visited : []), ...(next ? [next] : [])], at: Date.now() };
    return next;
  }

  function switcherItems(): (PickItem & Chosen)[] {
    const agents = destinationsOf(parts).filter(
      ({ agent, isSubagent }) => agent !== undefined && !isSubagent,
    );
    const { needing, others } = sorted(agents);
    const itemOf = (each: Destination, group: string): PickItem & Chosen => {
      const { id, saved, session, host, title, project, branch, agent = '' } = each;
      const { icon, words } = lookOf(each, each.isUnread);
      const facts = [words, host, project, branch, labelOfAgent(agent).label];
      return {
        id,
        saved,
        session,
        host,
        group,
        icon,
        label: title,
        description: facts.filter(Boolean).join(' · '),
      };
    };
    return [
      ...needing.map((each) => itemOf(each, l10n.t('needs you'))),
      ...others.map((each) => itemOf(each, l10n.t('live'))),
    ];
  }

  return {
    /** Without a session, it is the switcher over all of them. A past one is resumed. */
    goToSession: action({
      title: 'Go to Session',
      keys: { chord: 's' },
      menus: [
        {
          on: 'agent',
          when: '(hasSession && !isOpen && !canOpen || onHost && live) && !unseen',
          group: '1_open@1',
        },
      ],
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
