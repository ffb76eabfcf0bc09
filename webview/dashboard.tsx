import { mount } from './mount';
import type { FocusSearch } from '../shared/focusSearch';
import { App } from './App';
import { connect } from './bridge';
import { settleDrafts } from './detail/drafts';
import { landOnRows } from './landing';
import { remember, usePage } from './store';
import { showUsage } from './usage/showing';

window.addEventListener('message', ({ data }: MessageEvent<Partial<FocusSearch> | undefined>) => {
  if (data?.type !== 'focusSearch') return;
  remember({ tab: 'sessions' });
  if (data.file !== undefined) remember({ searchText: '', filters: { file: data.file } });
  usePage.setState({ isSearchWanted: true });
});
const land = landOnRows();
const wide = matchMedia('(width >= 760px)');
const noteWidth = (): void => usePage.setState({ isWide: wide.matches });
wide.addEventListener('change', noteWidth);
noteWidth();
connect((slices) => {
  const isFirst = usePage.getState().workspaces === undefined;
  usePage.setState(slices);
  if (slices.replied !== undefined) settleDrafts(slices.replied);
  if (slices.isUsageWanted) showUsage(true);
  if (isFirst) land();
});
mount(<App />);
setInterval(() => usePage.setState({ now: Date.now() }), 1000);
