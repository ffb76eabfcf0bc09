import type { Holder } from '../holder/port';
import type { OpenTerminal } from '../windows/openTerminal';
import type { TabShell } from '../windows/shells';
import { isRunning } from '../windows/terminalState';

/** A living holder that none of this peer's open terminals is tied to. */
export interface Sighting {
  readonly holder: Holder;
  /** A workspace has its terminal. */
  readonly isSaved: boolean;
  /** This window's tab in which its client runs, and the terminal that is open there. */
  readonly shownIn?: TabShell & { readonly open?: OpenTerminal };
  /** What this peer has open under its terminal's id. */
  readonly own?: OpenTerminal;
  /** Another window has its terminal, and sees to it. */
  readonly isInOtherWindow: boolean;
}

export type Keeping =
  | { readonly action: 'leave' }
  | { readonly action: 'tie'; readonly open: OpenTerminal }
  /** As a new open terminal. `replaces` is a bare shell that has lost the agent. */
  | {
      readonly action: 'adopt';
      readonly id: string;
      readonly shownIn?: TabShell;
      readonly replaces?: OpenTerminal;
    };

/** Every holder becomes some peer's open terminal, so that no agent runs on unlisted. */
export function planKeeping({ holder, isSaved, shownIn, own, isInOtherWindow }: Sighting): Keeping {
  const inTab = shownIn?.open;
  // A tab that is taken out of its workspace and added again has a new id.
  if (inTab && !inTab.holder && (inTab === own || !isSaved)) return { action: 'tie', open: inTab };
  if (!own) {
    if (isInOtherWindow) return { action: 'leave' };
    return { action: 'adopt', id: holder.terminalId, shownIn: isSaved || inTab ? undefined : shownIn };
  }
  if (!own.holder && (own.run.phase === 'opening' || own.run.phase === 'starting')) {
    if (!own.tab && own.run.phase === 'starting') return { action: 'tie', open: own };
    // Its client is yet to come.
    if (holder.since >= own.run.since) return { action: 'leave' };
  }
  if (own.holder || isRunning(own) || own.run.phase === 'opening') return { action: 'adopt', id: holder.id };
  return { action: 'adopt', id: holder.terminalId, replaces: own };
}

/** Whether its agent is to outlive its client. Undefined where that is not this peer's to say. */
export function staysOf(
  { terminalId, clientPid, startedUnseen }: Holder,
  open: OpenTerminal,
  shownIn: TabShell | undefined,
  isToBeKept: boolean,
): boolean | undefined {
  if (startedUnseen) return true;
  // No workspace would give it its tab back.
  if (shownIn && open.id !== terminalId) return false;
  if (shownIn && shownIn.tab === open.tab) return isToBeKept;
  // Another terminal has taken it from its tab, and may leave it again.
  return open.tab && clientPid !== undefined ? true : undefined;
}
