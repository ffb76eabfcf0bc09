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
