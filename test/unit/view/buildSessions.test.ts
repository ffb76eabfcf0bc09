import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Session } from '../../../extension/sessions/session';
import { shortNames } from '../../../extension/system/shortNames';
import { buildSessions } from '../../../extension/view/buildSessions';
import { foundSession, runningSession } from '../../support/builders';
import { derive, inTab, LIVE, savedWith } from '../../support/states';

function rows(sessions: Session[], { isDismissed = () => false, ...facts } = {}) {
  return buildSessions({
    states: derive({ sessions, ...facts }),
    isDismissed,
    isReadOnly: () => false,
    isUnread: () => false,
  });
}

it("nests subagents, and counts their activity as their parent's", () => {
  const found = [
    foundSession('recent', { activeAt: 5 }),
    foundSession('parent', { activeAt: 1 }),
    foundSession('child', { activeAt: 9, parentId: 'parent', isSubagent: true }),
    foundSession('orphan', { activeAt: 2, parentId: 'gone' }),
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

it.each<[string, Partial<Session>, object]>([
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
  const facts = {
    terminals: [savedWith('t', 'a', { name: 'lead' })],
    open: [inTab('t', { ...LIVE, signals: { activity: { state: 'waiting', on: 'question' } } })],
  };
  expect(rows([runningSession('a', { title: 'Generated' })], facts)).toMatchObject([
    { status: 'waiting', title: 'lead', menu: { conditions: { saved: true } }, closing: 'close' },
  ]);
});

it('shows a session waiting elsewhere, though the tab that it has left is still open', () => {
  const left = inTab('t', { run: { phase: 'exited', since: 0, wasLive: true, code: 0 } });
  const waiting = runningSession('a', { activity: { state: 'waiting', on: 'permission' }, ancestors: [] });
  expect(rows([waiting], { terminals: [savedWith('t', 'a')], open: [left] })).toMatchObject([
    { status: 'waiting' },
  ]);
});

it('says of an agent whose window was closed that it was', () => {
  expect(rows([runningSession('a')], { open: [inTab('t')], is: 'closed' })).toMatchObject([
    { where: 'its window is closed' },
  ]);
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
