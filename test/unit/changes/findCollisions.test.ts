import { expect, test } from 'vitest';
import { type Author, findCollisions } from '../../../extension/changes/live/findCollisions';

const HOUR = 3_600_000;
const NOW = 100 * HOUR;
const CART = '/shop/src/cart.ts';

const edit = (path = CART, fields = {}) => ({ path, root: '/shop', at: NOW, ...fields });
const author = (id: string, edits = [edit()], fields = {}): Author => ({
  id,
  loadedAt: NOW - HOUR,
  folder: '/shop',
  edits,
  ...fields,
});
const loose = (path: string) => [edit(path, { root: undefined })];
const spelled = (root: string, ...paths: string[]) =>
  paths.map((path, index) => author('ab'[index], [edit(path, { root })]));

type Case = [string, Author[], string[], { platform?: NodeJS.Platform; committed?: Record<string, number> }?];

// prettier-ignore
test.each<Case>([
  ['one file', [author('b'), author('a')], ['a b: src/cart.ts']],
  ['different files', [author('a'), author('b', [edit('/shop/pay.ts')])], []],
  ['one author, under two spellings of a file', [author('a', [edit(), edit()])], []],
  ['the same name in a worktree', [author('a'), author('b', [edit('/w/src/cart.ts', { root: '/w' })], { folder: '/w' })], []],
  ['an agent that reaches out of its worktree', [author('a'), author('b', [edit()], { folder: '/w' })], ['a b: src/cart.ts']],
  ['three agents', [author('a'), author('b'), author('c')], ['a b: src/cart.ts', 'a c: src/cart.ts', 'b c: src/cart.ts']],
  ['several files', [author('a', [edit(), edit('/shop/a.ts'), edit('/shop/b.ts')]), author('b', [edit('/shop/a.ts'), edit()])], ['a b: a.ts, src/cart.ts']],
  ['two conversations of one program', [author('a', [edit()], { pid: 7 }), author('b', [edit()], { pid: 7 })], []],
  ['two programs', [author('a', [edit()], { pid: 7 }), author('b', [edit()], { pid: 8 })], ['a b: src/cart.ts']],

  ['an edit from long before a resume', [author('a', [edit(CART, { at: NOW - 50 * HOUR })]), author('b')], []],
  ['an edit from just before a restart', [author('a', [edit(CART, { at: NOW - 1.5 * HOUR })]), author('b')], ['a b: src/cart.ts']],
  ['an old edit of an agent that has run since', [author('a', [edit(CART, { at: HOUR })], { loadedAt: 0 }), author('b')], ['a b: src/cart.ts']],

  ['a commit between the edits', [author('a', [edit(CART, { at: NOW - 9 })]), author('b')], [], { committed: { [CART]: NOW - 5 } }],
  ['a commit after both', [author('a'), author('b')], [], { committed: { [CART]: NOW + 5 } }],
  ['a commit before both', [author('a'), author('b')], ['a b: src/cart.ts'], { committed: { [CART]: NOW - 5 } }],
  ['a commit of another file', [author('a'), author('b')], ['a b: src/cart.ts'], { committed: { '/shop/pay.ts': NOW + 5 } }],

  ['a folder without git', [author('a', loose(CART)), author('b', loose(CART))], ['a b: src/cart.ts']],
  ['notes outside the project', [author('a', loose('/home/notes.md')), author('b', loose('/home/notes.md'))], []],
  ['a folder that only begins alike', [author('a', loose('/shop2/a')), author('b', loose('/shop2/a'))], []],

  ['letter case on Linux', spelled('/shop', '/shop/Cart.ts', '/shop/cart.ts'), []],
  ['letter case on macOS', spelled('/shop', '/shop/Cart.ts', '/shop/cart.ts'), ['a b: Cart.ts'], { platform: 'darwin' }],
  ['accents on macOS', spelled('/shop', '/shop/caf\u00e9', '/shop/cafe\u0301'), ['a b: caf\u00e9'], { platform: 'darwin' }],
  ['case and slashes on Windows', spelled('C:\\shop', 'C:\\shop\\src\\Cart.ts', 'c:/shop/src/cart.ts'), ['a b: src\\Cart.ts'], { platform: 'win32' }],
  ['a commit on Windows', spelled('C:\\shop', 'C:\\shop\\A', 'C:\\shop\\A'), [], { platform: 'win32', committed: { 'c:\\shop\\a': NOW } }],
])('%s', (_, authors, expected, { platform = 'linux', committed = {} } = {}) => {
  const found = findCollisions(authors, { platform, committedAt: new Map(Object.entries(committed)) });
  expect(found.map(({ between, files }) => `${between.join(' ')}: ${files.map(({ name }) => name).join(', ')}`)).toEqual(expected);
});
