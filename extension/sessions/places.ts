import type { Presence } from '../windows/presence';
import type { FoundSession } from './session';

/** Where a live session is on screen, which is where a click on it leads. */
export type Place =
  | { readonly kind: 'tab'; readonly shellPid: number }
  /** In the agent's own interface, in this window. */
  | { readonly kind: 'app' }
  | { readonly kind: 'window'; readonly window: Presence }
  | { readonly kind: 'out-of-reach' };

/** What a window has, as far as sessions go. */
export type WindowContents = Pick<Presence, 'host' | 'terminals' | 'otherShells'>;

export function placeOf(
  session: FoundSession,
  here: WindowContents,
  others: readonly Presence[],
  hasApp: boolean,
): Place {
  const shellPid = shellShowing(session, here);
  if (shellPid !== undefined) return { kind: 'tab', shellPid };
  if (hasApp && (session.host === 'app' || hostsPanel(session, here))) return { kind: 'app' };
  const window = others.find(
    (other) => shellShowing(session, other) !== undefined || hostsPanel(session, other),
  );
  return window ? { kind: 'window', window } : { kind: 'out-of-reach' };
}

function shellShowing({ id, host, ancestors }: FoundSession, window: WindowContents): number | undefined {
  const holder = window.terminals.find(({ sessionId }) => sessionId === id)?.shell;
  if (holder || host !== 'terminal') return holder?.pid;
  const shells = [...window.terminals.flatMap(({ shell }) => shell ?? []), ...window.otherShells];
  return shells.find(({ pid }) => ancestors.includes(pid))?.pid;
}

/** The agent's own extension runs in the same host as ours, and starts its sessions from there. */
function hostsPanel({ host, ancestors }: FoundSession, window: WindowContents): boolean {
  return host === 'panel' && ancestors.includes(window.host.pid);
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
