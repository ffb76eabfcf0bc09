import { expect, it, vi } from 'vitest';
import { SearchFeed } from '../../../extension/view/searchFeed';
import { fromFolder } from '../../../webview/sessions/fromFolder';

it('tells how far a first search has come, until it ends', async () => {
  let [results, finish] = [undefined, undefined];
  async function* find(_, { onProgress }) {
    onProgress(1, 4);
    yield* await new Promise<[]>((resolve) => (finish = resolve));
  }
  const feed = new SearchFeed({ search: { find }, askedFiles: new Set() }, (now) => (results = now));
  const searching = feed.start({ type: 'search', text: 'cart' });
  await vi.waitFor(() =>
    expect(results).toMatchObject({ state: 'running', progress: { done: 1, total: 4 } }),
  );
  finish([]);
  await searching;
  expect(results).toMatchObject({ state: 'done', progress: undefined, problems: [] });
});

it('shows the conversations that have the very phrase, however many have its words', async () => {
  let results;
  const hit = (id) => ({ session: { home: { agent: 'claude', folder: '/' }, transcript: { id: `${id}` } } });
  const find = ({ text }) => (text === '"not a bug"' ? [3, 900] : [...Array(1000).keys()]).map(hit);
  const parts = { search: { find }, askedFiles: new Set(), notes: {}, losses: { withMarks: (row) => row } };
  await new SearchFeed(parts, (now) => (results = now)).start({ type: 'search', text: 'not a bug' });
  expect([results.state, results.hits.length, results.hits.at(-1).session.id]).toEqual(['full', 501, '900']);
});

it.each([
  ['/home/dev/shop/src/', '/home/dev/shop', 'src/'],
  ['…v/shop/src/', '/home/dev/shop', 'src/'],
  ['C:\\shop\\', 'C:\\shop', ''],
  ['/home/dev/shop-old/src/', '/home/dev/shop', '/home/dev/shop-old/src/'],
  ['/shop/', '/home/dev/shop', '/shop/'],
  ['…/deep/in/it/', undefined, '…/deep/in/it/'],
])('shows %s from %s as "%s"', (before, folder, expected) => {
  expect(fromFolder({ before, match: 'cart.ts', after: '' }, folder).before).toBe(expected);
});
