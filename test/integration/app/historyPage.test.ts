import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import { claude, codex, writeClaude, writeCodex } from '../../support/transcripts';
import { eventually, makeFolder, openScene, writePast, writeRecent } from '../actions/scene';

test("a page's search can be cancelled, and run again", async () => {
  const { home, window } = await openScene();
  writePast(home, 'needle');
  window.sidebar.send({ type: 'search', text: 'needle' });
  window.sidebar.send({ type: 'cancelSearch' });
  await eventually(() =>
    expect(window.dashboard.search).toMatchObject({ state: 'cancelled', hits: [], problems: [] }),
  );
  window.sidebar.send({ type: 'search', text: 'needle' });
  await eventually(() => expect(window.dashboard.search).toMatchObject({ state: 'done', hits: [{}] }));
});

test('the hits of one text stay until those of the next are there', async () => {
  const { home, window } = await openScene();
  const [cart, car] = [writePast(home, 'the cart').id, writePast(home, 'the car wash').id];
  const ask = async (text: string) => {
    window.sidebar.send({ type: 'search', id: text, text });
    await eventually(() => expect(window.dashboard.search).toMatchObject({ id: text, state: 'done' }));
  };
  await ask('cart');
  const [shown, { post }] = [[], window.sidebar];
  window.sidebar.post = (message) => {
    const { search } = message.slices;
    if (search) shown.push(`${search.hitsOf} ${search.hits.map(({ session }) => session.id).join()}`);
    post(message);
  };
  await ask('wash');
  await ask('nothing');
  expect([...new Set(shown)]).toEqual([`cart ${cart}`, `wash ${car}`, 'nothing ']);
});

test('one filter narrows History and a search alike', async () => {
  const { home, window } = await openScene();
  const { dashboard, sidebar } = window;
  const blog = makeFolder(home, 'blog');
  const [old, recent] = [writePast(home, 'needle', blog).id, writeRecent(home, 'needle', blog)];
  writePast(home, 'needle');
  writeCodex(join(home.folder, '.codex'), uuid('c'), [codex.meta(uuid('c')), codex.user('needle')]);
  sidebar.send({ type: 'showFilters', shown: true });
  await eventually(() => expect(dashboard.filterChoices.agents).toHaveLength(2));
  expect(JSON.stringify(dashboard.filterChoices)).not.toContain(home.folder);
  const project = dashboard.filterChoices.projects.find(({ label }) => label === 'blog').id;

  for (const [filter, ids] of [
    [{ project }, [recent, old]],
    [{ project, since: Date.now() - 3_600_000 }, [recent]],
    [{ agent: 'codex' }, [uuid('c')]],
    [{ project: blog }, []],
  ] as const) {
    const id = JSON.stringify(ids);
    sidebar.send({ type: 'showHistory', shown: true, view: { filter } });
    sidebar.send({ type: 'search', id, text: 'needle', filter });
    await eventually(() => {
      expect(dashboard.history.lines.flatMap((line) => line.row?.id ?? [])).toEqual(ids);
      expect(dashboard.search).toMatchObject({ id, state: 'done' });
      expect(dashboard.search.hits.map(({ session }) => session.id)).toEqual(ids);
    });
  }
});

test('a page gets only the lines of History that it asks for', async () => {
  const { home, window } = await openScene();
  for (let count = 0; count < 600; count++)
    writeClaude(home.claudeFolder, `old-${count}`, [claude.user(`chore ${count}`)], -count);
  for (const [asked, start, last] of [
    [0, 0, 'chore 398'],
    [100, 100, 'chore 498'],
    [5000, 201, 'chore 599'],
  ]) {
    window.sidebar.send({ type: 'showHistory', shown: true, view: { groupBy: 'project', start: asked } });
    await eventually(() =>
      expect(window.dashboard.history).toMatchObject({ count: 600, length: 601, start }),
    );
    const { lines } = window.dashboard.history;
    expect([lines.length, lines.at(-1).row.title]).toEqual([400, last]);
  }
});

test('a path is followed on disk only if a command has named it', async () => {
  const { home, window } = await openScene();
  const [cart, link] = [join(home.shop, 'src', 'cart.ts'), join(home.shop, 'link', 'cart.ts')];
  mkdirSync(join(home.shop, 'src'));
  writeFileSync(cart, '');
  symlinkSync(dirname(cart), dirname(link));
  const patch = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-a', '+b'] }];
  writeClaude(home.claudeFolder, uuid('a'), [
    claude.user('Fix it'),
    claude.call('e', 'Edit', { file_path: cart, old_string: 'a', new_string: 'b' }),
    { ...claude.result('e', 'Updated.'), toolUseResult: { filePath: cart, structuredPatch: patch } },
  ]);
  let count = 0;
  const kindsFor = async (file: string) => {
    const id = String(count++);
    window.sidebar.send({ type: 'search', id, text: '', file });
    await eventually(() =>
      expect(window.dashboard.search).toMatchObject({ id, state: 'done', problems: [] }),
    );
    return window.dashboard.search.hits.map(({ kind }) => kind);
  };
  for (const file of [cart, './src/cart.ts']) expect(await kindsFor(file)).toEqual(['file']);
  expect(await kindsFor(link)).toEqual([]);
  await window.run('searchSessionsByFile', { file: link });
  expect(await kindsFor(link)).toEqual(['file']);
});
