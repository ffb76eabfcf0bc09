import * as l10n from '@vscode/l10n';
import { shortList } from '../../system/text';
import type { AgentState } from './agentState';

type Fate = 'stops' | 'daemon' | 'other-window' | 'outside' | 'closed';

/** What closing a workspace in this window stops, and what goes on. */
export function describeClosing(states: readonly AgentState[]): string {
  const named = (fate: Fate): string =>
    shortList(states.filter((each) => fateOf(each) === fate).map(({ title }) => `"${title}"`));
  const [daemon, otherWindow, outside] = [named('daemon'), named('other-window'), named('outside')];
  const goingOn = [
    daemon && l10n.t("A turn goes on in the agent's background daemon until it ends: {0}.", daemon),
    otherWindow && l10n.t('These stay open in another window: {0}.', otherWindow),
    outside && l10n.t('These run elsewhere, and go on: {0}.', outside),
  ].filter(Boolean);
  if (goingOn.length === 0) {
    return l10n.t(
      'Its terminals close and what runs in them stops. Activating it brings them back, with their conversations.',
    );
  }
  const stops = named('stops');
  return [
    l10n.t('Its terminals in this window close. Activating it brings them back, with their conversations.'),
    ...(stops ? [l10n.t('What runs in these stops: {0}.', stops)] : []),
    ...goingOn,
  ].join('\n\n');
}

function fateOf({ isOpen, isClient, unseenIn, place, session, phase }: AgentState): Fate {
  const inDaemon = session ? session.owner?.kind === 'daemon' : isClient;
  // An idle one counts too, since its turn can begin while the question is up.
  if (isOpen)
    return place.kind !== 'tab' && unseenIn === undefined ? 'other-window' : inDaemon ? 'daemon' : 'stops';
  if (!session) return 'closed';
  if (!inDaemon) return 'outside';
  return phase === 'working' || phase === 'waiting' ? 'daemon' : 'closed';
}
