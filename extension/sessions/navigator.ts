import type { Shells } from '../windows/shells';
import type { Tab } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import type { AgentApps } from './apps';
import type { AgentState } from './state/agentState';
import type { AgentStates } from './state/agentStates';
import { isInReach } from './state/places';

interface Parts {
  readonly agentStates: AgentStates;
  readonly window: ThisWindow;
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
    const { agentStates, window, apps } = this.parts;
    const state = agentStates.ofSession(id);
    if (!state?.session) return false;
    const unseen = action === 'close' ? window.get(state.unseenIn ?? '') : undefined;
    if (unseen) {
      window.close(unseen);
      return true;
    }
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
