import { randomUUID } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readCommitTimes } from '../../../extension/changes/live/commitTimes';
import { locator } from '../../../extension/changes/live/locations';
import type { AppWindow, PlayedClaude } from '../../support/app';
import {
  answering,
  eventually,
  expectEscape,
  makeBusy,
  makeRepository,
  openScene,
  rowShows,
  startOutside,
  startTalked,
} from '../actions/scene';
import { commit, git, read, scratchRepository, write } from '../worktrees/repository';
import { turn, writeEnded, writeSubagent, writing } from './editing';

const onlyCollisions = ({ settings }) => (settings.wantsAlert = (kind) => kind === 'collision');
const marksOf = (window: AppWindow, { id }: PlayedClaude) =>
  window.dashboard.marks[id]?.collisions?.map((text) => text.replace(/"(.*)" is also editing/, '$1:'));
const counted = (window: AppWindow, { id }: PlayedClaude, files: number) =>
  eventually(() => expect(window.dashboard.tallies[id].files).toBe(files));

async function openPair() {
  const { home, window } = await openScene();
  onlyCollisions(window);
  makeRepository(home);
  const [api, web] = [await startTalked(window, 'api'), await startTalked(window, 'web')];
  const append = (name: string, line: string) =>
    writing(join(home.shop, name), `${read(home.shop, name)}${line}\n`);
  return { home, window, api, web, append };
}

test('two agents in one file are marked, and warned of once, in the window with the focus', async () => {
  const { home, window, api, web, append } = await openPair();
  const other = await home.openWindow([home.folder], onlyCollisions);
  other.editor.focused = false;
  symlinkSync('README.md', join(home.shop, 'AGENTS.md'));
  api.write(...turn('One', append('README.md', 'api'), writing(join(home.shop, 'cart.ts'), 'a\n')));
  web.write(...turn('Two', append('AGENTS.md', 'web')));
  for (const each of [window, other])
    await eventually(() =>
      expect([marksOf(each, api), marksOf(each, web)]).toEqual([['web: README.md'], ['api: README.md']]),
    );

  web.write(...turn('Three', append('cart.ts', 'web')));
  await eventually(() => expect(marksOf(window, api)).toEqual(['web: README.md, cart.ts']));
  const next = await window.reload();
  onlyCollisions(next);
  await eventually(() => expect(marksOf(next, api)).toEqual(['web: README.md, cart.ts']));
  await sleep(2500);
  expect([window, other, next].map(({ ui }) => ui.toasts.map(({ message }) => message))).toEqual([
    [expect.stringMatching(/^"(api|web)" and "(api|web)" are both editing README.md in shop.$/)],
    [],
    [],
  ]);

  git(home.shop, 'commit', '-m', 'Read me', 'README.md');
  await eventually(() => expect(marksOf(next, api)).toEqual(['web: cart.ts']));
  web.kill();
  await eventually(() => expect([marksOf(next, api), marksOf(next, web)]).toEqual([undefined, undefined]));
  expect([window, other, next].flatMap(({ errors }) => errors)).toEqual([]);
});

test('a subagent, a fork, an old edit and a committed one collide with nobody', async () => {
  const { home, window, api, web, append } = await openPair();
  commit(home.shop, { 'old.ts': 'a\n', 'done.ts': 'a\n', 'forked.ts': 'a\n' });
  await sleep(1000); // Git dates a commit in whole seconds.
  const resumed = await startOutside(
    home,
    window,
    writeEnded(home, turn('Old', append('old.ts', 'b')), -10_000),
  );
  web.write(...turn('Done', append('done.ts', 'b')));
  git(home.shop, 'commit', '-m', 'Done', 'done.ts');
  await sleep(1000);

  const first = await startOutside(home, window);
  const records = turn('Begin', append('forked.ts', 'b')).map((each) => ({ ...each, uuid: randomUUID() }));
  first.write(...records.map((each, index) => ({ ...each, parentUuid: records[index - 1]?.uuid ?? null })));
  await counted(window, first, 1);
  const forkId = randomUUID();
  write(dirname(first.transcript), {
    [`${forkId}.jsonl`]: read(first.transcript).replaceAll(first.id, forkId),
  });
  const fork = await startOutside(home, window, forkId);
  fork.write(...turn('Own', writing(join(home.shop, 'own.ts'), 'a\n')));

  api.write(...turn('All', append('old.ts', 'c'), append('done.ts', 'c'), append('README.md', 'c')));
  await makeBusy(window, 'api', api);
  writeSubagent(api, [...append('README.md', 'd'), ...writing(join(home.shop, 'sub.ts'), 'a\n')]);
  await Promise.all([
    counted(window, api, 4),
    counted(window, web, 1),
    counted(window, resumed, 1),
    counted(window, fork, 1),
  ]);

  // The one true collision shows that all of the above has been judged.
  web.write(...turn('Clash', append('sub.ts', 'b')));
  await eventually(() => expect(window.ui.toasts).toHaveLength(1));
  expect([api, web, resumed, first, fork].map((each) => marksOf(window, each))).toEqual([
    ['web: sub.ts'],
    ['api: sub.ts'],
    undefined,
    undefined,
    undefined,
  ]);
});

test('a third agent in the file is one more warning, and one mark names both others', async () => {
  const { window, api, web, append } = await openPair();
  const third = await startTalked(window, 'docs');
  for (const agent of [api, web]) agent.write(...turn('Go', append('README.md', agent.id)));
  await eventually(() => expect(window.ui.toasts).toHaveLength(1));
  third.write(...turn('Go', append('README.md', 'docs')));
  await eventually(() =>
    expect(window.ui.toasts.at(-1).message).toMatch(/^"\w+", "\w+", "\w+" are all editing README.md in shop/),
  );
  expect(window.ui.toasts).toHaveLength(2);
  expect(marksOf(window, third)).toEqual([
    expect.stringMatching(/^"(api|web)", "(api|web)" are also editing README.md$/),
  ]);
});

test("committing one agent's edits takes both marks away", async () => {
  const { home, window, api, web } = await openPair();
  const file = join(home.shop, 'list.txt');
  commit(home.shop, { 'list.txt': 'a\nb\nc\nd\ne\n' });
  api.write(...turn('Top', writing(file, 'A\nb\nc\nd\ne\n')));
  web.write(...turn('End', writing(file, 'A\nb\nc\nd\nE\n')));
  await eventually(() => expect(marksOf(window, web)).toEqual(['api: list.txt']));
  await window.run('commitChanges', { session: api.id, message: 'Top' });
  await eventually(() =>
    expect([marksOf(window, api), marksOf(window, web)]).toEqual([undefined, undefined]),
  );
});

test('a muted workspace gets the marks without the warning', async () => {
  const { window, api, web, append } = await openPair();
  await window.run('muteWorkspace', { workspace: 'shop' });
  const before = window.ui.toasts.length;
  for (const agent of [api, web]) agent.write(...turn('Go', append('README.md', agent.id)));
  await eventually(() => expect(read(window.places.dataFolder, 'collisions.json')).toContain('told'));
  expect([marksOf(window, api), window.ui.toasts.slice(before)]).toEqual([['web: README.md'], []]);
});

test('New Agent suggests a worktree where another agent is editing, for that start only', async () => {
  const { home, window, api, append } = await openPair();
  const suggestion = async (argument = {}) => {
    await expectEscape(window, 'newAgent', argument);
    return window.ui.asked.at(-1).items.find(({ label }) => label.endsWith('in a new worktree'))?.detail;
  };
  expect(await suggestion()).toBeUndefined();
  api.write(...turn('Go', append('README.md', 'api')));
  await counted(window, api, 1);
  expect(await suggestion()).toBe('"api" is editing this checkout. A worktree keeps their edits apart.');
  expect(await suggestion({ worktree: true })).toBeUndefined();

  await answering(window, 'newAgent', {}, ['Mend tax', 'Start Claude in a new worktree']);
  await rowShows(window, 'mend-tax', { branch: 'mend-tax' });
  expect(await suggestion(), 'with no worktree chosen').toContain('"api"');
  expect(await suggestion({ cwd: join(`${home.shop}-worktrees`, 'mend-tax') })).toBeUndefined();
  commit(home.shop);
  expect(await suggestion()).toBeUndefined();
});

test('commit times are read for odd names, and a deleted file is found through a linked folder', async () => {
  const names = ['src/caf\u00e9 "1".ts', '\nline', '1700000000'];
  const { root, repo } = scratchRepository(Object.fromEntries(names.map((name) => [name, 'a\n'])));
  const now = Date.now();
  const timesSince = (at: number, top = repo) => readCommitTimes([{ path: '', root: top, at }], 'linux');
  const times = await timesSince(Date.now() - 60_000);
  expect([...times.keys()].sort()).toEqual(names.map((name) => join(repo, name)).sort());
  for (const at of times.values()) expect(at).toBeGreaterThan(now - 30_000);
  expect(Math.max(...times.values()), 'an edit right after it is later').toBeLessThan(now + 1);
  expect([(await timesSince(Date.now() + 60_000)).size, (await timesSince(0, root)).size]).toEqual([0, 0]);

  symlinkSync(repo, join(root, 'link'));
  rmSync(join(repo, 'src'), { recursive: true });
  expect(await locator()(join(root, 'link', 'src', 'gone.ts'))).toMatchObject({
    path: join(repo, 'src', 'gone.ts'),
    checkout: { root: repo },
  });
});
