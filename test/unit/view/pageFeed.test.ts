import { expect, it, vi } from 'vitest';
import { PageFeed } from '../../../extension/app/pages/feed';
import type { DashboardState } from '../../../shared/protocol';

const EMPTY: DashboardState = { workspaces: [], notices: [] };
const notices = [{ message: 'Look' }];

function page() {
  const build = vi.fn(() => structuredClone(EMPTY));
  const sent: Partial<DashboardState>[] = [];
  return { build, sent, feed: new PageFeed(build, ({ slices }) => sent.push(slices)) };
}

it('builds and sends nothing before the page is ready', () => {
  const { feed, build, sent } = page();
  feed.push();
  expect(build).not.toHaveBeenCalled();
  expect(sent).toEqual([]);
});

it('sends everything once, then only the slices that change', () => {
  const { feed, build, sent } = page();
  feed.ready();
  feed.push();
  build.mockReturnValueOnce({ ...EMPTY, notices });
  feed.push();
  feed.push();
  expect(sent).toEqual([EMPTY, { notices }, { notices: [] }]);
});

it('sends everything again to a page that comes back', () => {
  const { feed, sent } = page();
  feed.ready();
  feed.ready();
  expect(sent).toEqual([EMPTY, EMPTY]);
});
