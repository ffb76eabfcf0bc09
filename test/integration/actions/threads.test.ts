import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read, write } from '../worktrees/repository';
import {
  escapingFirst,
  eventually,
  expectEscape,
  expectRefusals,
  lastToast,
  makeFolder,
  openShop,
  standInFor,
} from './scene';

async function openThreads(...names: string[]) {
  const scene = await openShop();
  const { home, window } = scene;
  makeFolder(home, 'shop/threads');
  for (const name of names) await window.run('createThread', { name });
  /** As a Threads tab that has just been opened shows them. */
  const shows = (threads: object[]) => {
    for (const shown of [false, true]) window.sidebar.send({ type: 'showThreads', shown });
    return eventually(() => expect(window.dashboard.threads.folders[0].threads).toMatchObject(threads));
  };
  return { ...scene, shows, folder: join(home.shop, 'threads') };
}

test('a new thread opens, and no thread has a name that is taken or is a path', async () => {
  const { window, ui, shows, folder } = await openThreads();
  await escapingFirst(window, 'createThread', {}, 'New Cart');
  expect(ui.opened).toEqual([{ file: join(folder, 'new-cart', 'README.md') }]);
  await shows([{ name: 'new-cart' }]);
  await expectRefusals(
    window,
    ['createThread', { name: 'new-cart' }, 'new-cart'],
    ['createThread', { name: '../cart' }, 'looks like a path'],
    ['createThread', { name: 'cart', folder: 'none' }, 'no threads folder in none'],
  );
});

test('without a threads folder, the first thread asks for one', async () => {
  const { home, window } = await openShop();
  await escapingFirst(window, 'createThread', { name: 'cart' }, makeFolder(home, 'notes'));
  expect(existsSync(join(home.folder, 'notes/threads/cart/README.md'))).toBe(true);
});

test('an action on a thread refuses one that is not there, and can be left at the choice of one', async () => {
  const { window } = await openThreads();
  const names = [
    'createChildThread',
    'linkParentThread',
    'linkRelatedThread',
    'parkTopic',
    'popTopic',
    'openThread',
    'openThreadFile',
    'resumeThread',
    'startDebate',
  ];
  for (const name of names)
    await expectRefusals(
      window,
      [name, {}, 'There is no thread to choose.'],
      [name, { thread: 'cart' }, 'There is no thread "cart".'],
    );
  await window.run('createThread', { name: 'cart' });
  for (const name of names) await expectEscape(window, name, {});
});

test('threads become children and relatives, but never their own ancestors', async () => {
  const { window, shows } = await openThreads('cart', 'tax');
  await escapingFirst(window, 'createChildThread', {}, 'cart', 'coupons');
  await escapingFirst(window, 'linkParentThread', {}, 'tax', 'coupons');
  await escapingFirst(window, 'linkRelatedThread', {}, 'cart', 'tax');
  await expectRefusals(
    window,
    ['linkParentThread', { thread: 'cart', parent: 'tax' }, 'cart'],
    ['linkParentThread', { thread: 'cart', parent: 'none' }, 'none'],
    ['linkRelatedThread', { thread: 'cart', related: 'cart' }, 'itself'],
  );
  await shows([
    {
      name: 'cart',
      related: [{ name: 'tax' }],
      children: [{ name: 'coupons', children: [{ name: 'tax' }] }],
    },
  ]);
});

test('a parked topic becomes the next step', async () => {
  const { window, shows } = await openThreads('cart');
  await window.run('popTopic', { thread: 'cart' });
  expect(lastToast(window)).toBe('Nothing is parked in cart.');
  await escapingFirst(window, 'parkTopic', {}, 'cart', 'Rounding');
  await window.run('parkTopic', { thread: 'cart', topic: 'Coupons' });
  await window.run('popTopic', { thread: 'cart', topic: 'Coupons' });
  expect(lastToast(window)).toBe('Now the next step of cart: Coupons');
  await shows([
    { quickResume: { parked: [{ topic: 'Rounding' }], nextSteps: expect.arrayContaining(['Coupons']) } },
  ]);
});

test('a thread and its files open, and no file beside them does', async () => {
  const { window, ui, folder } = await openThreads('cart');
  await window.run('openThread', { thread: 'cart' });
  await window.run('openThreadFile', { thread: 'cart' });
  write(folder, { 'cart/decisions/cents.md': '# Use cents\n' });
  await escapingFirst(window, 'openThreadFile', {}, 'cart', 'cents.md');
  expect(ui.opened).toEqual(
    ['README.md', 'README.md', 'decisions/cents.md'].map((name) => ({ file: join(folder, 'cart', name) })),
  );
  await expectRefusals(
    window,
    ['openThreadFile', { thread: 'cart', entry: '../other.md' }, 'That file is no longer in "cart".'],
    ['openThread', { session: 'none' }, 'That conversation has no thread.'],
  );
});

test('a default folder gives threads to a project that has none', async () => {
  const { home, window } = await openShop();
  await expectRefusals(window, ['setThreadsFolder', { path: '~/notes' }, 'There is no folder']);
  await escapingFirst(window, 'setThreadsFolder', {}, makeFolder(home, 'notes'));
  expect(lastToast(window)).toContain(`now use those of ${home.folder}/notes.`);
  await window.run('createThread', { name: 'cart' });
  expect(existsSync(join(home.folder, 'notes/threads/cart'))).toBe(true);
});

test('a folder is set up once, and a window with two asks which', async () => {
  const { home, window } = await openShop();
  await expectRefusals(window, ['initThreads', { path: 'none' }, 'There is no folder']);
  await window.run('initThreads');
  expect(lastToast(window)).toContain('Created threads/');
  expect(existsSync(join(home.shop, 'threads'))).toBe(true);
  window.editor.open = [home.shop, makeFolder(home, 'blog')];
  await escapingFirst(window, 'initThreads', {}, home.shop);
  expect(lastToast(window)).toBe(`${home.shop} is set up already.`);
});

test('Claude resumes or debates a thread, if it has the plugin and the folder leads there', async () => {
  const { home, window } = await openThreads('cart');
  await expectRefusals(
    window,
    ['resumeThread', { thread: 'cart' }, 'Claude needs the plugin for this.'],
    ['startDebate', { thread: 'cart', cwd: makeFolder(home, 'blog') }, 'does not use the threads of'],
    ['startDebate', { thread: 'cart', rounds: 11 }, 'Wrong argument'],
  );
  window.settings.usesThreads = () => true;
  await window.run('resumeThread', { thread: 'cart' });
  await window.run('startDebate', { thread: 'cart', rounds: 3 });
  expect((await window.claudeIn('cart')).args.at(-1)).toMatch(/:threads resume cart$/);
  expect((await window.claudeIn('cart debate')).args.at(-1)).toMatch(/:debate 3 rounds on the thread cart$/);
});

test("the plugin is installed through Claude's own commands, whose failure is shown", async () => {
  const { home, window } = await openShop();
  standInFor(home, 'claude', 'echo "No space" >&2; exit 1');
  await expectRefusals(window, ['installClaudePlugin', {}, 'Claude could not install the plugin. No space']);
  standInFor(home, 'claude', 'echo "$*" >> calls');
  await window.run('installClaudePlugin');
  expect(read(home.folder, 'calls')).toMatch(/^plugin marketplace add \/.*\nplugin install .*\n$/);
  expect(lastToast(window)).toBe('Claude now has threads and debates wherever you start it.');
  window.settings.executableOf = () => join(home.folder, 'none');
  await expectRefusals(window, ['installClaudePlugin', {}, 'Claude is not installed.']);
});
