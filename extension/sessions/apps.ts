import type { AgentId } from '../../shared/model';
import type { Session } from './session';

/** The interfaces that agents' own extensions give them in this window. */
export interface AgentApps {
  has(agent: AgentId): boolean;
  /** `siblings` counts the app's live sessions in this window. False if it cannot be done safely. */
  show(session: Session, siblings: number): Promise<boolean>;
  close(session: Session, siblings: number): Promise<boolean>;
  /** False if the editor lacks the app. */
  startNew(agent: AgentId): Promise<boolean>;
}

/**
 * Whether a session of an agent's own extension is in one of its tabs or in its side view. Asking for the
 * tab of one that is in the view would start it a second time, so in doubt there is no answer.
 */
export function wayToSession(
  title: string | undefined,
  tabLabels: readonly string[],
  liveSessions: number,
): 'tab' | 'view' | undefined {
  if (tabLabels.length === 0) return 'view';
  const hasTab = tabLabels.some((label) => isTitleOf(title, label));
  return hasTab || tabLabels.length >= liveSessions ? 'tab' : undefined;
}

export function isTitleOf(title: string | undefined, tabLabel: string): boolean {
  return tabLabel.endsWith('…') ? (title?.startsWith(tabLabel.slice(0, -1)) ?? false) : tabLabel === title;
}
