import type { SourceId } from '../../shared/sessions';
import type { Shells } from '../windows/shells';
import type { Tab } from '../windows/tabs';
import type { Session } from './session';
import type { AgentState } from './state/agentState';
import type { AgentStates } from './state/agentStates';
import { isInReach } from './state/places';

/** The interfaces that agents' own extensions give them in this window. */
export interface AgentApps {
  has(agent: SourceId): boolean;
  /** `siblings` counts the app's live sessions in this window. False if it cannot be done safely. */
  show(session: Session, siblings: number): Promise<boolean>;
  close(session: Session, siblings: number): Promise<boolean>;
}

interface Parts {
  readonly agentStates: AgentStates;
  readonly shells: Shells;
  readonly apps: AgentApps;
}

/** Shows or closes the live sessions of this window. */
export class SessionNavigator {
  constructor(private readonly parts: Parts) {}

  tabOf({ place }: AgentState): Tab | undefined {
    return place.kind === 'tab'
      ? this.parts.shells.known.find(({ shell }) => shell.pid === place.shellPid)?.tab
      : undefined;
  }

  /** False if this window does not have the session, or cannot reach it. */
  async act(action: 'show' | 'close', id: string): Promise<boolean> {
    const { agentStates, apps } = this.parts;
    const state = agentStates.ofSession(id);
    if (!state?.session) return false;
    const tab = this.tabOf(state);
    if (tab) {
      if (action === 'show') tab.focus();
      else tab.close();
      return true;
    }
    const inApp = [...agentStates.current.bySession.values()].filter(
      ({ agent, place }) => agent === state.agent && place.kind === 'app',
    );
    return state.place.kind === 'app' && apps[action](state.session, inApp.length);
  }
}

/** A session that lives in another program's own list has no tab to close. */
export function isClosable({ place, session }: AgentState): boolean {
  return isInReach(place) && session?.host !== 'app';
}
