import { useEffect } from 'react';
import { type HistoryList, type HistoryView } from '../../shared/sessions';
import { send } from '../bridge';
import { usePage } from '../store';

const PLAIN: HistoryView = { filter: {}, groupBy: 'day', folded: [], withHidden: false, start: 0 };

/** The host lists the past conversations only while a page wants them. */
export function useHistory(wanted: Partial<HistoryView> | undefined): HistoryList | undefined {
  // As text, it is the same from one rendering to the next.
  const view = wanted && JSON.stringify({ ...PLAIN, zoneOffset: new Date().getTimezoneOffset(), ...wanted });
  const isWanted = view !== undefined;
  useEffect(() => {
    if (view !== undefined) send({ type: 'showHistory', shown: true, view: JSON.parse(view) as HistoryView });
  }, [view]);
  useEffect(() => (isWanted ? () => send({ type: 'showHistory', shown: false }) : undefined), [isWanted]);
  return usePage((page) => page.history) ?? undefined;
}
