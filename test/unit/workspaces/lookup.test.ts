import { expect, it } from 'vitest';
import {
  findByReference,
  launchFolderOf,
  mostRecentFirst,
  sameName,
  unusedName,
} from '../../../extension/workspaces/lookup';
import { agentTerminal, FOLDER, plainTerminal, workspace } from '../../support/builders';

it.each([
  ['Shop', 'shop', true],
  [' my  shop ', 'my\u00a0shop', true],
  ['Việt'.normalize('NFD'), 'Việt'.normalize('NFC'), true],
  ['Việt', 'Viet', false],
  ['my shop', 'myshop', false],
])('%j and %j are one name: %s', (first, second, same) => {
  expect(sameName(first, second)).toBe(same);
});

it.each([
  ['an id before a name', 'a', ['a']],
  ['every namesake', 'SHOP', ['a', 'b']],
  ['nothing by part of a name', 'sho', []],
])('finds %s', (_, reference, ids) => {
  const items = [
    { id: 'a', name: 'shop' },
    { id: 'b', name: 'Shop' },
    { id: 'c', name: 'a' },
  ];
  expect(findByReference(items, reference).map(({ id }) => id)).toEqual(ids);
});

it.each([
  [[], 'shop'],
  [['Shop'], 'shop 2'],
  [['shop', 'shop 2', 'shop 4'], 'shop 3'],
])('beside %j, a new shop is called %j', (names, unused) => {
  expect(
    unusedName(
      'shop',
      names.map((name) => ({ id: name, name })),
    ),
  ).toBe(unused);
});

it('orders workspaces by last use, then by name', () => {
  const workspaces = [workspace('b'), workspace('c', [], { lastActiveAt: 1 }), workspace('a')];
  expect(mostRecentFirst(workspaces).map(({ id }) => id)).toEqual(['c', 'a', 'b']);
});

it.each([
  ['an agent', agentTerminal('a'), FOLDER],
  ['a start command', plainTerminal('a', { startCommand: 'make', startFolder: '/srv' }), '/srv'],
  ['a start command without a folder', plainTerminal('a', { startCommand: 'make' }), FOLDER],
  ['a cleared start command', plainTerminal('a', { startCommand: '', startFolder: '/srv' }), FOLDER],
])('knows where to launch %s', (_, terminal, folder) => {
  expect(launchFolderOf(terminal)).toBe(folder);
});
