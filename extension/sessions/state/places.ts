import type { OwnPresence } from '../../windows/presence';
import type { Session } from '../session';

/** Where an agent is on screen, which is where a click on it leads. */
export type Place =
  /** In this window. A terminal has no shell while it is about to open, or runs without a tab. */
  | { readonly kind: 'tab'; readonly shellPid?: number }
  /** In the agent's own interface, in this window. */
  | { readonly kind: 'app' }
  | { readonly kind: 'window'; readonly window: OwnPresence }
  /** Its shell has outlived its window. `returning`: that was this window, whose tabs are still coming back. */
  | { readonly kind: 'closed-window'; readonly returning: boolean }
  | { readonly kind: 'outside' | 'nowhere' };

export interface WindowFacts {
  /** With only the terminals and shells that it still has. */
  readonly presence: OwnPresence;
  readonly is: 'here' | 'living' | 'closed' | 'returning';
}

/** A window has its terminal or its panel. */
export function isInReach({ kind }: Place): boolean {
  return kind === 'tab' || kind === 'app' || kind === 'window';
}

/** A click can bring it up, now or as soon as its tab is back. */
export function canGoTo(place: Place): boolean {
  return isInReach(place) || (place.kind === 'closed-window' && place.returning);
}

/** The name of the other machine on which it is open. */
export function machineOf(place: Place): string | undefined {
  return place.kind === 'window' ? place.window.elsewhere : undefined;
}

export function placeIn({ presence, is }: WindowFacts, shellPid: number | undefined): Place {
  if (is === 'here') return { kind: 'tab', shellPid };
  // Nothing here can tell what has become of it, or bring it up.
  if (presence.elsewhere !== undefined) return { kind: 'window', window: presence };
  // The command line writes a presence file too, while it restores into tmux.
  if (presence.socket === undefined) return { kind: 'outside' };
  return is === 'living'
    ? { kind: 'window', window: presence }
    : { kind: 'closed-window', returning: is === 'returning' };
}

/** For a session that no saved terminal shows. */
export function placeOf(
  { host, ancestors }: Session,
  windows: readonly WindowFacts[],
  hasApp: boolean,
): Place {
  for (const window of windows.filter(({ presence }) => presence.elsewhere === undefined)) {
    const { terminals, otherShells } = window.presence;
    const shells =
      host === 'terminal' ? [...terminals.flatMap(({ shell }) => shell ?? []), ...otherShells] : [];
    const shell = shells.find(({ pid }) => ancestors.includes(pid));
    if (shell) return placeIn(window, shell.pid);

    // The agent's own extension runs in the same host as ours, and starts its sessions from there.
    const hostsPanel = host === 'panel' && ancestors.includes(window.presence.host.pid);
    if (window.is === 'here' && hasApp && (host === 'app' || hostsPanel)) return { kind: 'app' };
    if (window.is === 'living' && hostsPanel) return placeIn(window, undefined);
  }
  return { kind: 'outside' };
}
