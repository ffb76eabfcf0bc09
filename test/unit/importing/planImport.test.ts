import { describe, expect, it } from 'vitest';
import { planImport } from '../../../extension/terminals/importing/planImport';
import { MAX_NAME_LENGTH, MAX_TERMINALS, Workspace } from '../../../shared/model';

const NOW = 1_800_000_000_000;
const SESSION = '0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000';
const place = { id: 't1', name: 'api', cwd: '/shop' };

const terminal = (fields: object = {}): object => ({ ...place, kind: 'plain', ...fields });
const workspace = (fields: object = {}): object => ({ id: 'w1', name: 'shop', terminals: [], ...fields });

function plan(entries: unknown[], existing: Workspace[] = []): ReturnType<typeof planImport> {
  const result = planImport(JSON.stringify({ version: 2, workspaces: entries }), existing, NOW);
  expect(Workspace.array().parse(result.workspaces)).toEqual(result.workspaces);
  return result;
}

const saying = (...parts: string[]): unknown[] => parts.map((part) => expect.stringContaining(part));

describe('planImport', () => {
  it('reads one workspace per file, and none of its unknown fields', () => {
    const text = JSON.stringify(workspace({ terminalLocation: 'panel', activeWindowId: 'old' }));
    expect(planImport(text, [], NOW)).toEqual({
      workspaces: [workspace({ version: 1, terminalLocation: 'panel', lastActiveAt: NOW })],
      notes: [],
      withheld: [],
    });
  });

  it.each([
    [' \n', 'empty'],
    ['{"workspaces": [', 'not valid JSON'],
    ['null', '"workspaces" list'],
    ['{"workspaces": {}}', '"workspaces" list'],
  ])('refuses %j', (text, cause) => expect(() => planImport(text, [], NOW)).toThrow(cause));

  it.each([
    ['2026-01-02T03:00:00+01:00', Date.UTC(2026, 0, 2, 2)],
    [1_700_000_000_000, 1_700_000_000_000],
    [null, NOW],
    ['never', NOW],
  ])('reads the date %j', (lastActiveAt, expected) => {
    expect(plan([workspace({ lastActiveAt })]).workspaces[0]?.lastActiveAt).toBe(expected);
  });

  const plain = { ...place, kind: 'plain' };
  const fresh = { ...place, kind: 'agent', agent: 'codex', flags: [], fullAccess: false };
  const resumed = { ...fresh, session: { id: SESSION, recorded: true } };

  it.each<[object, object, string[]]>([
    [{ startCommand: null }, plain, []],
    [{ startCommand: 'npm run dev', startFolder: '/x' }, { ...plain, startCommand: 'npm run dev' }, []],
    [{ startCommand: 'one\ntwo' }, plain, ['one line']],
    [{ kind: 'claude', claudeSessionId: SESSION.toUpperCase() }, { ...resumed, agent: 'claude' }, []],
    [{ kind: 'claude', claudeSessionId: '--help' }, { ...fresh, agent: 'claude' }, ['not valid']],
    [{ agentId: 'codex', flags: ['--search'], fullAccess: true, home: '/x' }, fresh, []],
    [{ agentId: 'codex', agentSessionId: SESSION, startCommand: 'codex' }, resumed, []],
    [{ startCommand: `codex resume '${SESSION}'` }, resumed, []],
    [{ startCommand: `codex --yolo resume ${SESSION}` }, resumed, ['--yolo']],
    [{ agentId: 'codex', startCommand: 'codex -m big' }, fresh, ['without the options']],
  ])('converts %j', (fields, expected, notes) => {
    const result = plan([workspace({ terminals: [terminal(fields)] })]);
    expect(result.workspaces[0]?.terminals).toEqual([expected]);
    expect(result.notes).toEqual(saying(...notes));
  });

  it.each(['TOKEN=abc serve', 'sqlplus u/pw', 'codex app-server'])(
    'holds back %s until the user agrees',
    (command) => {
      const result = plan([workspace({ terminals: [terminal(), terminal({ startCommand: command })] })]);
      const { id } = result.workspaces[0].terminals[1];
      expect(result.workspaces[0].terminals).toEqual([plain, { ...plain, id }]);
      expect(result.withheld).toEqual([{ terminalId: id, command }]);
    },
  );

  it('notes a terminal location that it does not know', () => {
    expect(plan([workspace({ terminalLocation: 'side' })]).notes).toEqual(saying('global setting'));
  });

  it('keeps what is good beside what is bad', () => {
    const terminals = [null, terminal({ cwd: '' }), terminal()];
    const { workspaces, notes } = plan([7, workspace({ id: '../up' }), workspace({ terminals })]);
    expect(workspaces).toMatchObject([{ id: 'w1', terminals: [plain] }]);
    expect(notes).toEqual(
      saying(
        'Workspace 1 was',
        '"shop" was skipped (id',
        'Terminal 1 of',
        '"api" of "shop" was skipped (cwd',
      ),
    );
  });

  it.each(['w1', 'W1'])('adds nothing the second time, as %s', (id) => {
    const { workspaces } = plan([workspace()]);
    expect(plan([workspace({ id })], workspaces)).toEqual({
      workspaces: [],
      withheld: [],
      notes: saying('already here'),
    });
  });

  it.each([
    ['Shop', 'Shop 2'],
    ['x'.repeat(MAX_NAME_LENGTH), 'x'.repeat(MAX_NAME_LENGTH - 10)],
  ])('renames a clash (%#)', (name, renamed) => {
    const existing = plan([workspace({ name: name.toLowerCase() })]).workspaces;
    expect(plan([workspace({ id: 'w2', name })], existing)).toMatchObject({
      workspaces: [{ name: renamed }],
      notes: saying('is taken'),
    });
  });

  it('gives every terminal an id of its own', () => {
    const terminals = [terminal(), terminal()];
    const existing = plan([workspace({ terminals })]).workspaces;
    const added = plan([workspace({ id: 'w2', terminals })], existing).workspaces;
    expect(new Set([...existing, ...added].flatMap((each) => each.terminals.map(({ id }) => id))).size).toBe(
      4,
    );
  });

  it('stops at the limit on terminals', () => {
    const { workspaces, notes } = plan([workspace({ terminals: Array(MAX_TERMINALS + 1).fill(terminal()) })]);
    expect(workspaces[0]?.terminals).toHaveLength(MAX_TERMINALS);
    expect(notes).toEqual(saying('Only the first'));
  });
});
