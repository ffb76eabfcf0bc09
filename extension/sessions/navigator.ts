import type { SourceId } from '../../shared/sessions';
import type { OtherWindows } from '../windows/otherWindows';
import type { PresencePublisher } from '../windows/publisher';
import type { Shells } from '../windows/shells';
import type { Tab } from '../windows/tabs';
import type { Discovery } from './discovery';
import type { FoundSession } from './session';
import { type Place, placeOf } from './places';

/** The interfaces that agents' own extensions give them in this window. */
export interface AgentApps {
  has(agent: SourceId): boolean;
  /** `siblings` counts the app's live sessions in this window. False if it cannot be done safely. */
  show(session: FoundSession, siblings: number): Promise<boolean>;
  close(session: FoundSession, siblings: number): Promise<boolean>;
}

interface Parts {
  readonly otherWindows: OtherWindows;
  readonly presence: PresencePublisher;
  readonly shells: Shells;
  readonly discovery: Discovery;
  readonly apps: AgentApps;
}

/** Knows where each live session is, and shows or closes those of this window. */
export class SessionNavigator {
  constructor(private readonly parts: Parts) {}

  find(id: string): FoundSession | undefined {
    return this.parts.discovery.all.find((session) => session.id === id);
  }

  placeOf(session: FoundSession): Place {
    const { presence, otherWindows, apps } = this.parts;
    return placeOf(session, presence.describe(), otherWindows.living, apps.has(session.home.agent));
  }

  tabOf(session: FoundSession): Tab | undefined {
    const place = this.placeOf(session);
    return place.kind === 'tab'
      ? this.parts.shells.known.find(({ shell }) => shell.pid === place.shellPid)?.tab
      : undefined;
  }

  /** False if this window does not have the session, or cannot reach it. */
  async act(action: 'show' | 'close', id: string): Promise<boolean> {
    const { discovery, apps } = this.parts;
    const session = this.find(id);
    if (!session) return false;
    const tab = this.tabOf(session);
    if (tab) {
      if (action === 'show') tab.focus();
      else tab.close();
      return true;
    }
    const inApp = discovery.all.filter(
      (each) => each.home.agent === session.home.agent && this.placeOf(each).kind === 'app',
    );
    return inApp.includes(session) && apps[action](session, inApp.length);
  }
}
