import * as l10n from '@vscode/l10n';
import type { SavedTerminal, Workspace } from '../../shared/model';
import type { LiveSession } from '../agents';
import { shortList } from '../system/text';
import type { Holding } from '../windows/otherWindows';
import type { OpenTerminal } from '../windows/thisWindow';
import { savedSessionIdOf } from '../workspaces/lookup';
import { terminalTitle } from '../workspaces/titles';

interface Facts {
  readonly open: readonly OpenTerminal[];
  readonly elsewhere: readonly Holding[];
  /** By terminal id. */
  readonly matches: ReadonlyMap<string, LiveSession>;
  readonly live: readonly LiveSession[];
}

type Fate = 'stops' | 'daemon' | 'other-window' | 'outside' | 'closed';

/** What closing a workspace in this window stops, and what goes on. */
export function describeClosing({ terminals }: Workspace, facts: Facts): string {
  const named = (fate: Fate): string =>
    shortList(
      terminals.filter((each) => fateOf(each, facts) === fate).map((each) => `"${terminalTitle(each)}"`),
    );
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

function fateOf(terminal: SavedTerminal, { open, elsewhere, matches, live }: Facts): Fate {
  const here = open.find(({ id }) => id === terminal.id);
  if (here) {
    // An idle one counts too, since its turn can begin while the question is up.
    const owner = matches.get(here.id)?.owner;
    return (owner ? owner.kind === 'daemon' : here.client) ? 'daemon' : 'stops';
  }
  if (elsewhere.some(({ terminalId }) => terminalId === terminal.id)) return 'other-window';
  const session = live.find(({ id }) => id === savedSessionIdOf(terminal));
  if (!session) return 'closed';
  if (session.owner.kind !== 'daemon') return 'outside';
  return session.activity?.state === 'working' || session.activity?.state === 'waiting' ? 'daemon' : 'closed';
}
