import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { FoundSession } from '../../../extension/sessions/session';
import { buildSessions, type SessionFacts } from '../../../extension/view/buildSessions';
import { shortNames } from '../../../extension/system/shortNames';
import { FOLDER, foundSession } from '../../support/builders';

function rows(found: FoundSession[], facts: Partial<SessionFacts> = {}) {
  return buildSessions({
    found,
    placeOf: () => ({ kind: 'out-of-reach' }),
    isDismissed: () => false,
    terminals: [],
    branches: new Map(),
    ...facts,
  });
}

it("nests subagents, and counts their activity as their parent's", () => {
  const found = [
    foundSession('recent', { updatedAt: 5 }),
    foundSession('parent', { updatedAt: 1 }),
    foundSession('child', { updatedAt: 9, parentId: 'parent', isSubagent: true }),
    foundSession('orphan', { updatedAt: 2, parentId: 'gone' }),
  ];
  expect(rows(found)).toMatchObject([
    { id: 'parent', resumable: true, subagents: [{ id: 'child', resumable: false }] },
    { id: 'recent' },
    { id: 'orphan' },
  ]);
  expect(rows(found, { isDismissed: (id) => id === 'parent' }).map(({ id }) => id)).toEqual([
    'recent',
    'orphan',
  ]);
});

it('labels config folders only for an agent that has several', () => {
  const found = [
    foundSession('a'),
    foundSession('b', { home: { agent: 'claude', folder: '/home/dev/.claude-work' } }),
    foundSession('c', { home: { agent: 'codex', folder: '/home/dev/.codex' } }),
  ];
  expect(rows(found).map(({ account }) => account)).toEqual(['.claude', '.claude-work', undefined]);
});

it.each<[string, Partial<FoundSession>, object]>([
  ['a process with no status', { activity: undefined }, { status: 'open' }],
  ['a running tool', { activity: { state: 'working' }, doing: 'Edit a.ts' }, { doing: 'Edit a.ts' }],
  ['a call that an idle session left open', { doing: 'Edit a.ts' }, { doing: undefined }],
  ['a script', { host: 'script' }, { where: 'script', closing: 'dismiss' }],
  ['an id that would read as a flag', { id: '--help' }, { resumable: false }],
  [
    'a task of Bob',
    { home: { agent: 'bob', folder: '/bob' } },
    { resumable: false, agent: { label: 'Bob' } },
  ],
])('shows %s', (_, fields, expected) => {
  expect(rows([foundSession('a', fields)])).toMatchObject([expected]);
});

it('takes the exact status and the title from our own terminal', () => {
  const terminal = {
    id: 't',
    name: 'shop 2',
    title: 'lead',
    cwd: FOLDER,
    sessionId: 'a',
    fullAccess: false,
    place: 'here',
    status: 'waiting',
  } as const;
  const facts = { terminals: [terminal], placeOf: () => ({ kind: 'tab', shellPid: 1 }) as const };
  expect(rows([foundSession('a', { title: 'Generated' })], facts)).toMatchObject([
    { status: 'waiting', title: 'lead', inWorkspace: true, closing: 'close' },
  ]);
});

it('shows a session waiting elsewhere, though the tab that it has left is still open', () => {
  const left = { id: 't', name: 'lead', sessionId: 'a', place: 'here', status: 'open', remedy: 'resume' };
  const waiting = foundSession('a', { activity: { state: 'waiting', on: 'permission' } });
  expect(rows([waiting], { terminals: [left] })).toMatchObject([{ status: 'waiting' }]);
});

it.each([
  [
    ['/a/shop', '/a/blog'],
    ['shop', 'blog'],
  ],
  [
    ['/a/web/app', '/a/api/app', '/a/web-app'],
    ['web/app', 'api/app', 'web-app'],
  ],
  [
    ['C:\\src\\app', 'D:\\src\\app'],
    ['C:/src/app', 'D:/src/app'],
  ],
  [
    ['/app', '/src/app', '/'],
    ['/app', 'src/app', '/'],
  ],
])('names the projects %j', (folders, expected) => {
  const names = shortNames(folders);
  expect(folders.map((folder) => names.get(folder))).toEqual(expected);
});

it('never gives two folders one name', () => {
  const folder = fc
    .array(fc.constantFrom('a', 'b', ''), { maxLength: 4 })
    .map((parts) => `/${parts.join('/')}`);
  fc.assert(
    fc.property(fc.uniqueArray(folder), (folders) => {
      expect(new Set(shortNames(folders).values()).size).toBe(folders.length);
    }),
    { seed: 4 },
  );
});
