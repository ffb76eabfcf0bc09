import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { findTerminalAgent } from '../agents';
import type { LiveSessions } from '../sessions/liveSessions';
import { isClosable, type SessionNavigator } from '../sessions/navigator';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { SessionTracker } from '../sessions/tracker';
import { socketOf } from '../windows/goToWindow';
import type { OtherWindows } from '../windows/otherWindows';
import { requestAction } from '../windows/requests';
import type { ThisWindow } from '../windows/thisWindow';
import { isInTurn, type Source } from './source';

export interface StoppingParts {
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly navigator: SessionNavigator;
  readonly tracker: Pick<SessionTracker, 'whenClosedSessionsEnd'>;
}

/** `trust`: it is at rest in a program that we cannot close, so the user has to see that it stays so. */
export type Stop =
  | { readonly way: 'none' | 'close' | 'interrupt' | 'trust' }
  | { readonly way: 'refuse'; readonly reason: string };

const END_MS = 8000;
const CHECK_MS = 150;

/** `slotState` is that of its saved terminal, which may be open without it. */
export function planStop(source: Source, slotState: AgentState | undefined): Stop {
  const { live, title, agentLabel } = source;
  const refuse = (reason: string): Stop => ({ way: 'refuse', reason });
  if (slotState?.isOpen && !slotState.session) {
    if (slotState.place.kind !== 'tab')
      return refuse(l10n.t('The terminal of "{0}" is open in another window. Close it there first.', title));
    if (slotState.phase !== 'gone')
      return refuse(
        l10n.t('It is not clear yet what runs in the terminal of "{0}". Look there first.', title),
      );
  }
  if (!live) return { way: 'none' };
  if (isClosable(live)) return { way: 'close' };
  if (live.session?.owner?.kind === 'daemon' && findTerminalAgent(live.agent)?.interrupt)
    return { way: 'interrupt' };
  if (live.session?.owner)
    return refuse(
      l10n.t(
        '"{0}" runs where this editor cannot stop it, and could do the task too. Quit it there first.',
        title,
      ),
    );
  return isInTurn(source)
    ? refuse(
        l10n.t('"{0}" is at work, and this editor cannot stop {1}. Stop it there first.', title, agentLabel),
      )
    : { way: 'trust' };
}

/** Resolves once nothing runs the conversation any more and its terminal is free, and else throws. */
export async function stop(source: Source, { way }: Stop, parts: StoppingParts): Promise<void> {
  const { window, otherWindows, liveSessions, navigator, tracker } = parts;
  const { id, home, live, slot, title } = source;
  const interrupt = async (): Promise<void> => {
    if (liveSessions.running.some((each) => each.id === id && each.owner.kind === 'daemon'))
      await findTerminalAgent(home.agent)?.interrupt?.(home.folder, id);
  };
  // First, so that a daemon which does not answer leaves the terminal as it was.
  await interrupt();
  const here = slot && window.get(slot.terminal.id);
  const showsIt = here && parts.agentStates.ofTerminal(here.id)?.session;
  window.close(here);
  if (way === 'close' && !showsIt) {
    const closed = await (live?.place.kind === 'window'
      ? requestAction(socketOf(live.place.window), 'closeHere', { session: id })
      : navigator.act('close', id));
    if (closed !== true) throw new Error(l10n.t('Its tab was not found, so nothing was closed.'));
  }
  await tracker.whenClosedSessionsEnd();

  // A process that dies releases its locks without touching a file.
  const deadline = Date.now() + END_MS;
  for (;;) {
    await Promise.all([otherWindows.refresh(), liveSessions.refresh()]);
    if (!isHeld(source, parts)) break;
    if (Date.now() > deadline)
      throw new Error(l10n.t('"{0}" has not ended, so nothing else was started. Your brief is kept.', title));
    await delay(CHECK_MS);
  }
  // Its client may have begun a turn before it closed.
  await interrupt();
}

/** A daemon keeps a conversation loaded for a while, and starts no turn by itself. */
export function isHeld({ id, slot }: Source, { window, otherWindows, liveSessions }: StoppingParts): boolean {
  const here = window.terminals.map(({ id: terminalId, sessionId, run }) => ({ terminalId, sessionId, run }));
  const opening = here.filter(({ run }) => run.phase === 'opening' || run.phase === 'starting');
  return (
    liveSessions.running.some((each) => each.id === id && each.owner.kind !== 'daemon') ||
    opening.some(({ sessionId }) => sessionId === id) ||
    [...here, ...otherWindows.holdings].some(({ terminalId }) => terminalId === slot?.terminal.id)
  );
}
