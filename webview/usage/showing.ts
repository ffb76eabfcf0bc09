import { useEffect } from 'react';
import { send } from '../bridge';
import { remember, usePage } from '../store';

export function useShowsUsage(): boolean {
  return usePage(
    ({ isTab, tab, viewerPlace }) => isTab === true && tab !== 'threads' && viewerPlace.showsUsage === true,
  );
}

/** Tells the host what to count. It takes that as the answer to `isUsageWanted` too. */
export function useUsageFeed(): void {
  const isShown = useShowsUsage();
  const view = usePage((page) => page.usageView);
  const session = usePage(({ transcript }) => transcript?.header?.id);
  const isWanted = usePage((page) => page.isUsageWanted);
  useEffect(() => {
    if (isShown) send({ type: 'showUsage', view, session });
  }, [isShown, view, session, isWanted]);
  useEffect(() => (isShown ? () => send({ type: 'showUsage' }) : undefined), [isShown]);
}

export function showUsage(showsUsage: boolean): void {
  const { viewerPlace, tab } = usePage.getState();
  // Threads take the whole width.
  remember({
    viewerPlace: { ...viewerPlace, changesSince: undefined, showsUsage },
    tab: showsUsage && tab === 'threads' ? 'sessions' : tab,
  });
}
