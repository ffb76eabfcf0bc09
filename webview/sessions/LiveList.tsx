import * as l10n from '@vscode/l10n';
import { type ReactNode, useState } from 'react';
import { sameFactsIn } from '../rows/sameFacts';
import { usePage } from '../store';
import { moveFocusByArrow } from '../ui/arrowKeys';
import { inHeldOrder } from './heldOrder';
import { LiveRow } from './LiveRow';
import { nextKeys, type RowKeys } from './rowKeys';

export function LiveList(): ReactNode {
  const sessions = usePage((page) => page.sessions) ?? [];
  // While the pointer is over the list, no row may take the place of the one that it is about to click.
  const [held, setHeld] = useState<readonly string[]>();
  const same = sameFactsIn(sessions);
  const rows = inHeldOrder(sessions, held);
  const [known, setKnown] = useState<RowKeys>(new Map());
  const focused = document.activeElement?.closest<HTMLElement>('.live > ul > .session')?.dataset.sessionId;
  const keys = nextKeys(
    known,
    rows.map(({ id }) => id),
    focused,
  );
  if (keys !== known) setKnown(keys);
  return (
    <div
      className="live"
      onKeyDown={moveFocusByArrow}
      onMouseEnter={() => setHeld(sessions.map(({ id }) => id))}
      onMouseLeave={() => setHeld(undefined)}
    >
      {sessions.length === 0 && (
        <p className="placeholder">
          {l10n.t('No agent is running. Sessions show up here wherever they start.')}
        </p>
      )}
      <ul aria-label={l10n.t('Live sessions')}>
        {rows.map((row) => (
          <LiveRow key={`${row.id} ${keys.get(row.id) ?? 0}`} row={row} same={same} />
        ))}
      </ul>
    </div>
  );
}
