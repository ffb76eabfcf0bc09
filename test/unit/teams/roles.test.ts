import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { briefingOf, CONTRACTS, stamped, versionIn } from '../../../extension/launch/roles/briefing';
import { needsRestart } from '../../../extension/teams/roleSync';
import { previewTeam } from '../../../extension/teams/previewTeam';
import { moveTerminals } from '../../../extension/workspaces/moves';
import { assignRole, membersOf, newRoleId, putRole, removeRole } from '../../../extension/workspaces/roles';
import { worktreeNameFrom, worktreeNameProblem } from '../../../extension/worktrees/names';
import { stateOfBlock, withBlock } from '../../../extension/worktrees/roleBlock';
import { Id } from '../../../shared/model';
import { agentTerminal, workspace } from '../../support/builders';

const boss = { id: 'boss', name: 'Boss', kind: 'orchestrator' };
const hand = { id: 'hand', name: 'Hand', kind: 'worker' };
const shop = workspace(
  'shop',
  [agentTerminal('lead', { roleId: 'boss' }), agentTerminal('api', { roleId: 'hand' })],
  { roles: [boss, hand] },
);
const rolesIn = (each) => membersOf(each).map(({ terminal, role }) => `${terminal.id}:${role.id}`);

describe('a workspace', () => {
  it('has one orchestrator, whatever its file says', () => {
    expect(() => assignRole('api', boss)(shop)).toThrow('"lead" is the orchestrator');
    expect(
      rolesIn({ ...shop, terminals: [...shop.terminals, agentTerminal('twin', { roleId: 'boss' })] }),
    ).toEqual(['lead:boss', 'api:hand']);
  });

  it('has no two roles of one name, and no terminal with a deleted one', () => {
    expect(() => putRole({ ...hand, name: ' boss ' })(shop)).toThrow('already exists');
    expect(removeRole('hand')(shop).terminals[1].roleId).toBeUndefined();
  });

  it.each([
    [[], [], []],
    [[{ ...hand, id: 'theirs', name: 'HAND' }], [], ['api:theirs']],
    [[boss], [], ['lead:boss']],
    [[boss], [agentTerminal('editor', { roleId: 'boss' })], ['editor:boss']],
  ])('with the roles %j keeps those of arriving terminals that it can', (roles, terminals, expected) => {
    const move = moveTerminals({ terminalIds: ['lead', 'api'], to: 'blog', before: 'editor' });
    expect(rolesIn(move([shop, workspace('blog', terminals, { roles })])[1])).toEqual(expected);
  });
});

it('briefs a worker with the contract once, under a version that a rename leaves alone', () => {
  for (const description of ['Own it', `Own it\n\n${CONTRACTS.worker}`]) {
    expect(briefingOf(hand, description).text.split(CONTRACTS.worker)).toHaveLength(2);
  }
  const briefing = briefingOf(hand, 'ai-workspace-role-version: fake');
  expect(versionIn(stamped(briefing))).toBe(
    briefingOf({ ...hand, name: 'Other' }, 'ai-workspace-role-version: fake').version,
  );
  expect(briefingOf(hand, 'Other').version).not.toBe(briefing.version);
});

it.each([
  ['worker 1', 'worker 1', false, false],
  ['worker 2', 'worker 1', true, false],
  ['orchestrator 2', 'worker 1', true, true],
  ['worker 1', '', true, true],
  ['', 'worker 1', true, false],
  ['', '', false, false],
])('%j, launched as %j, needs a restart of Claude: %s, of Codex: %s', (wanted, launched, ...expected) => {
  const parse = (text) => (text ? { kind: text.split(' ')[0], version: text, roleVersion: text } : undefined);
  expect([false, true].map((keeps) => needsRestart(parse(wanted), parse(launched), keeps))).toEqual(expected);
});

it('makes a valid branch and role id of any name', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('HEAD', 'con', '../x', 'a.lock', '文'.repeat(200)),
  );
  fc.assert(
    fc.property(name, (text) => {
      expect(worktreeNameProblem(worktreeNameFrom(text, []))).toBeUndefined();
      expect(Id.safeParse(newRoleId(text)).success).toBe(true);
    }),
    { seed: 5 },
  );
});

it('takes a role block out as it was put in', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '\n', '\r\n', 'é', '$&', '<!-- ai-workspace:end -->'),
  });
  fc.assert(
    fc.property(text, text, (file, role) => {
      const written = withBlock(file, role);
      expect([stateOfBlock(written), withBlock(written, undefined)]).toEqual(['intact', file]);
    }),
    { seed: 5 },
  );
});

describe('previewTeam', () => {
  const facts = {
    repository: '/shop',
    taken: ['API'],
    terminals: [{ id: 'lead', name: 'lead' }],
    installed: ['claude', 'codex'],
  };
  const member = (key, fields = {}) => ({
    key,
    name: key,
    description: 'Work',
    agent: 'claude',
    model: '',
    ...fields,
  });
  const preview = (members, making = {}, more = {}) =>
    previewTeam({ draft: { members }, making }, { ...facts, ...more });

  it('gives each a free branch, and a begun member the one that it has', () => {
    const members = [member('api'), member('API!'), member('Tài liệu'), member('ui')];
    const branches = preview(members, { ui: { branch: 'api-3', stage: 'worktree' } }).map(
      ({ branch }) => branch,
    );
    expect(branches).toEqual(['api-2', 'api-4', 'tài-liệu', 'api-3']);
  });

  it.each([
    [{ model: ' Opus ' }, undefined],
    [{ model: 'claude-opus-5-6[1m]' }, undefined],
    [{ name: ' ' }, 'Enter a name.'],
    [{ name: 'Lead ' }, 'The name "Lead" is taken.'],
    [{ name: 'first' }, 'The name "first" is taken.'],
    [{ description: '\n' }, 'Describe the role.'],
    [{ model: '--yolo' }, '"--yolo" is not a model of Claude.'],
    [{ agent: 'codex', model: 'opus' }, '"opus" is not a model of Codex.'],
  ])('judges %j', (fields, problem) => {
    expect(preview([member('first'), member('second', fields)])[1].problem).toBe(problem);
  });

  it('knows what is not installed', () => {
    expect(preview([member('one')], {}, { installed: [] })[0].problem).toBe('Claude is not installed.');
  });
});
