import type { ListedRow, PastRow } from '../../shared/sessions';
import type { AgentMenu } from '../../shared/view';
import { menuContext } from '../bridge';
import { usePage } from '../store';
import { useTally } from './TallyButton';

/** The value of `data-vscode-context` for an agent's row, in whichever list. */
export function useAgentMenu({ target, conditions }: AgentMenu, listed?: ListedRow): string {
  const expiry = usePage(({ expiries }) => expiries?.[target.session ?? '']);
  const pinned = usePage((page) => page.pinned?.includes(target.session ?? '') === true);
  const hasEdits = useTally(target.session) !== undefined;
  return menuContext('agent', target, {
    ...conditions,
    pinned,
    hasEdits,
    listed: listed !== undefined && !conditions.onHost,
    hidden: listed?.hidden === true,
    kept: listed?.kept === true || (expiry?.gone === true && expiry.kept),
  });
}

/** A conversation in History has the menu of its live session or its saved terminal, if it has one. */
export function useStoredMenu({ id, resumable, host }: PastRow): AgentMenu {
  const known = usePage(
    ({ sessions, workspaces }) =>
      sessions?.find((row) => row.id === id)?.menu ??
      workspaces?.flatMap(({ terminals }) => terminals).find(({ sessionId }) => sessionId === id)?.menu,
  );
  const conditions = host === undefined ? { hasSession: true, resumable } : { onHost: true };
  return known ?? { target: { session: id }, conditions };
}
