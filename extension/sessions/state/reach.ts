import * as l10n from '@vscode/l10n';
import { findTerminalAgent, labelOfAgent } from '../../agents';
import { oldStorageOf } from '../../windows/presence';
import type { AgentState } from './agentState';
import { describeLack } from './lack';
import { machineOf } from './places';

type Reach = Pick<AgentState, 'takesMessages' | 'obstacle'>;

/** Only the window that has an agent's saved terminal delivers to it. */
export function reachOf({
  saved,
  session,
  title,
  place,
  isOpen,
  phase,
  canOpen,
  lack,
}: Omit<AgentState, keyof Reach>): Reach {
  const refused = (obstacle: string): Reach => ({ takesMessages: false, obstacle });
  const heldUp = (obstacle: string): Reach => ({ takesMessages: true, obstacle });
  if (!saved) return refused(l10n.t('Add the session to a workspace first.'));
  if (saved.terminal.kind !== 'agent') return refused(l10n.t('"{0}" runs no agent.', title));
  const inbox = findTerminalAgent(saved.terminal.agent)?.inbox;
  if (!inbox)
    return refused(l10n.t('{0} cannot be sent messages.', labelOfAgent(saved.terminal.agent).label));
  const machine = machineOf(place);
  if (machine !== undefined) return refused(l10n.t('"{0}" is open on another machine, {1}.', title, machine));
  if (phase === 'gone') return refused(l10n.t('"{0}" is not running.', title));

  // Its inbox is a hook.
  if (inbox.needs === 'extras' && lack?.extras.includes('hooks'))
    return refused(`${l10n.t('"{0}" cannot be sent messages.', title)} ${describeLack(lack)}`);

  if (isOpen) {
    // It delivers only what is in its own storage.
    if (place.kind === 'window' && oldStorageOf(place.window) !== undefined)
      return refused(l10n.t('The window of "{0}" runs an earlier AI Workspace. Reload it first.', title));
    if (place.kind === 'closed-window' && !place.returning)
      return heldUp(l10n.t('The window of "{0}" is closed.', title));
    const isUnknown = !session && (phase === 'working' || phase === 'resting');
    return isUnknown
      ? refused(l10n.t('The conversation in "{0}" is not identified.', title))
      : { takesMessages: true };
  }
  if (!session || (canOpen && (saved.terminal.asleep || phase === 'starting')))
    return { takesMessages: true };
  // An agent outlives its tab by a moment.
  if (saved.terminal.asleep)
    return heldUp(l10n.t('"{0}" wakes once its conversation has stopped running.', title));
  return refused(
    place.kind === 'outside'
      ? l10n.t('"{0}" runs outside the editor.', title)
      : l10n.t('The conversation of "{0}" is open in another terminal.', title),
  );
}
