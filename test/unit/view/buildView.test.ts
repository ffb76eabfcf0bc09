import { expect, it } from 'vitest';
import type { Outcome } from '../../../extension/terminals/outcomes';
import { buildView, type ViewFacts } from '../../../extension/view/buildView';
import type { SavedTerminal } from '../../../shared/model';
import type { TerminalRow } from '../../../shared/view';
import {
  agentTerminal,
  FOLDER,
  liveSession,
  openTerminal,
  plainTerminal,
  workspace,
} from '../../support/builders';

const view = (facts: Partial<ViewFacts>) =>
  buildView({
    workspaces: [],
    isReadOnly: () => false,
    storeProblems: [],
    activeWorkspaceId: undefined,
    open: new Map(),
    elsewhere: [],
    matches: new Map(),
    live: [],
    agentProblems: [],
    outcomes: new Map(),
    branches: new Map(),
    now: 0,
    ...facts,
  });
const card = (terminals: SavedTerminal[], facts: Partial<ViewFacts> = {}) =>
  view({ workspaces: [workspace('shop', terminals)], ...facts }).workspaces[0];
const opened = (...ids: string[]) =>
  new Map(ids.map((id) => [id, openTerminal(id, { phase: 'live', since: 1 })]));

it('puts the most recent workspace first, and marks the active and read-only ones', () => {
  const workspaces = [workspace('old'), workspace('recent', [], { lastActiveAt: 1 })];
  const isReadOnly = (id: string) => id === 'recent';
  expect(view({ workspaces, activeWorkspaceId: 'old', isReadOnly }).workspaces).toMatchObject([
    { id: 'recent', active: false, readOnly: true },
    { id: 'old', active: true, readOnly: false },
  ]);
});

it('shows rows in their saved order, with branch, full access and start command', () => {
  const terminals = [
    plainTerminal('web', { startCommand: 'npm run dev', cwd: '/srv' }),
    agentTerminal('api', { agent: 'codex', fullAccess: true }),
  ];
  expect(card(terminals, { branches: new Map([[FOLDER, 'main']]) })?.terminals).toMatchObject([
    { id: 'web', agent: undefined, branch: undefined, fullAccess: false, startCommand: 'npm run dev' },
    { id: 'api', agent: { id: 'codex', label: 'Codex' }, branch: 'main', fullAccess: true },
  ]);
});

it('shows titles, keeps names for commands, and marks the rows that share a title', () => {
  const titled = (id: string, autoTitle: string) =>
    agentTerminal(id, { session: { id, recorded: true }, conversationNames: { sessionId: id, autoTitle } });
  const rows = card([titled('a', 'Cart'), titled('b', 'Cart'), titled('c', 'Tax')])?.terminals;
  expect(rows.map(({ name, title, sharesTitle }) => [name, title, sharesTitle])).toEqual([
    ['a', 'Cart', true],
    ['b', 'Cart', true],
    ['c', 'Tax', undefined],
  ]);
});

it("keeps an agent's flags out of the view", () => {
  expect(JSON.stringify(card([agentTerminal('a', { flags: ['--key=secret'] })]))).not.toContain('secret');
});

it.each<[string, Partial<ViewFacts>, Partial<TerminalRow>]>([
  ['closed', { live: [liveSession('B')] }, { place: 'nowhere', status: 'closed', sessionId: 'A' }],
  [
    'open, and on to another conversation',
    { open: opened('a'), matches: new Map([['a', liveSession('B', { activeAt: 5 })]]) },
    { place: 'here', status: 'idle', sessionId: 'B', since: 5 },
  ],
  [
    'open, while its saved conversation runs outside',
    { open: opened('a'), live: [liveSession('A')] },
    { place: 'here', status: 'open', since: 1 },
  ],
  ['in another window', { elsewhere: [{ terminalId: 'a', sessionId: 'A' }] }, { place: 'elsewhere' }],
  ['running outside', { live: [liveSession('A')] }, { place: 'elsewhere', status: 'idle' }],
  ['loaded in the daemon', { live: [liveSession('A', { owner: { kind: 'daemon' } })] }, { place: 'nowhere' }],
])('places a terminal that is %s', (_, facts, row) => {
  const terminal = agentTerminal('a', { session: { id: 'A', recorded: true } });
  expect(card([terminal], facts)?.terminals).toMatchObject([row]);
});

it('sums up a restore, leaving out what was closed since', () => {
  const outcomes = new Map<string, Outcome>([
    ['back', { kind: 'resumed' }],
    ['closed', { kind: 'resumed' }],
    ['pending', { kind: 'pending' }],
    ['away', { kind: 'elsewhere' }],
    ['skipped', { kind: 'declined' }],
    ['failed', { kind: 'failed', reason: 'No folder' }],
  ]);
  const terminals = [...outcomes.keys(), 'untouched'].map((id) => agentTerminal(id));
  const shown = card(terminals, { outcomes, open: opened('back') });
  expect(shown?.restore).toEqual({ total: 5, pending: 1, back: 1, retryable: 2 });
  expect(shown?.terminals).toHaveLength(7);
});

it('does not sum up a single launch', () => {
  const outcomes = new Map<string, Outcome>([['a', { kind: 'pending' }]]);
  expect(card([agentTerminal('a'), agentTerminal('b')], { outcomes })).toMatchObject({ restore: undefined });
});

it('does not say of new terminals that they are back', () => {
  const outcomes = new Map<string, Outcome>(['a', 'b'].map((id) => [id, { kind: 'fresh', isNew: true }]));
  const shown = card([agentTerminal('a'), agentTerminal('b')], { outcomes, open: opened('a', 'b') });
  expect(shown).toMatchObject({ restore: undefined });
});

it('gives each problem a notice that names its cause', () => {
  const { notices } = view({
    storeProblems: [
      { kind: 'recoverable', workspace: workspace('w', [], { name: 'Shop' }) },
      { kind: 'newer', file: 'new.json' },
      { kind: 'unreadable', file: 'bad.json', reason: 'EIO' },
      { kind: 'unsaved', reason: 'ENOSPC' },
    ],
    agentProblems: ['EACCES'],
  });
  expect(notices).toEqual([
    { message: expect.stringContaining('"Shop"'), recoverable: 'w' },
    ...[/new\.json.*read-only/, /bad\.json.*EIO/, /ENOSPC/, /EACCES/].map((cause) => ({
      message: expect.stringMatching(cause),
    })),
  ]);
});
