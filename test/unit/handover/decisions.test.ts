import { expect, it } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { draftNameOf } from '../../../extension/handover/drafts';
import { goesBeyond, modeWithin } from '../../../extension/handover/permissions';
import { planStop } from '../../../extension/handover/stopping';
import { planDelivery } from '../../../extension/messages/planDelivery';
import { dispatchDescriber } from '../../../extension/teams/dispatches';

it.each([
  ['claude', [], {}, 'read-only'],
  ['claude', ['--permission-mode=plan'], {}, 'read-only'],
  ['claude', ['--permission-mode=acceptEdits'], {}, 'read-only'],
  ['claude', ['--permission-mode=dontAsk'], {}, 'read-only'],
  ['claude', [], { mode: 'auto' }, 'workspace-write'],
  ['claude', [], { mode: 'bypassPermissions' }, 'read-only'],
  ['claude', ['--dangerously-skip-permissions'], {}, 'fullAccess'],
  ['claude', ['--dangerously-skip-permissions'], { modeLimit: 'plan' }, 'read-only'],
  ['claude', ['--dangerously-skip-permissions', '--disallowedTools=Bash'], {}, 'read-only'],
  ['codex', [], {}, 'manual'],
  ['codex', [], { sandbox: 'workspace-write', approval: 'on-request' }, 'acceptEdits'],
  ['codex', [], { sandbox: 'workspace-write', approval: 'untrusted' }, 'manual'],
  ['codex', [], { sandbox: 'workspace-write', modeLimit: 'read-only' }, 'manual'],
  ['codex', [], { sandbox: 'custom' }, 'manual'],
  ['codex', [], { sandbox: 'danger-full-access', approval: 'never' }, 'acceptEdits'],
  ['codex', ['--yolo'], {}, 'fullAccess'],
  ['codex', ['--yolo'], { sandbox: 'read-only', approval: 'on-request' }, 'manual'],
])('%s with %j and %j is followed in the mode %s', (id, args, choices, expected) => {
  const [source, other] = [id, id === 'claude' ? 'codex' : 'claude'].map(terminalAgentOf);
  const leeway = source.leeway.of(source.withChoices(source.parseArguments(args), choices, {}), choices);
  expect(modeWithin(other, leeway).id).toBe(expected);
});

const live = (place: string, owner?: string, fields = {}) => ({
  ...{ agent: 'codex', phase: 'resting', place: { kind: place }, ...fields },
  session: { owner: owner && { kind: owner }, host: owner ? 'terminal' : 'app' },
});
const empty = (place: string, phase: string) => ({ isOpen: true, place: { kind: place }, phase });

it.each([
  ['closed', undefined, undefined, 'none'],
  ['exited in its tab', undefined, empty('tab', 'gone'), 'none'],
  ['starting in its tab', undefined, empty('tab', 'starting'), 'refuse'],
  ['exited in another window', undefined, empty('window', 'gone'), 'refuse'],
  ['in a tab', live('tab', 'interactive'), undefined, 'close'],
  ['in another window', live('window', 'interactive'), undefined, 'close'],
  ['in a closed window', live('closed-window', 'interactive'), undefined, 'refuse'],
  ['outside', live('outside', 'interactive'), undefined, 'refuse'],
  ['a script', live('outside', 'headless'), undefined, 'refuse'],
  ['on a daemon', live('outside', 'daemon', { phase: 'working' }), undefined, 'interrupt'],
  ['at rest in its own app', live('app'), undefined, 'trust'],
  ['at work in its own app', live('app', undefined, { phase: 'working' }), undefined, 'refuse'],
])('a source that is %s', (_, state, slot, way) => {
  expect(planStop({ title: 'api', agentLabel: 'Codex', live: state }, slot).way).toBe(way);
});

it.each([
  [{ state: 'queued' }, 'working'],
  [{ state: 'queued', reason: 'No hooks' }, 'held'],
  [{ state: 'delivered', deliveredAt: 99_999 }, 'working'],
  [{ state: 'delivered', deliveredAt: 1 }, 'idle_without_report'],
  [{ state: 'undelivered' }, 'idle_without_report'],
])('a task whose new worker rests with the brief %j is %s', (brief, state) => {
  const task = { id: 'd', kind: 'dispatch', to: 'api', text: '', state: 'delivered', deliveredAt: 1 };
  const messages = [task, { id: 'brief-1', kind: 'note', to: 'api', text: '', ...brief }];
  expect(dispatchDescriber(messages, () => ({ phase: 'resting', since: 1 }), 100_000)(task).state).toBe(
    state,
  );
});

it.each([
  ['../../etc: "x"?', 'Continue-etc-x.brief.md'],
  ['Sửa giỏ hàng', 'Continue-Sửa-giỏ-hàng.brief.md'],
  ['😀', 'Continue.brief.md'],
])('the brief of %s is the file %s', (title, name) => expect(draftNameOf(title)).toBe(name));

it('the reserve holds no brief, so no reply passes it', () => {
  const messages = [
    { id: 'brief-1', kind: 'note', state: 'queued' },
    { id: 'r', kind: 'reply', state: 'queued' },
  ];
  const recipient = { phase: 'resting', status: 'idle', since: 1, hasItsTools: true, reserve: 'Held' };
  expect(planDelivery(messages, recipient, 100_000)).toMatchObject({ action: 'send', message: messages[0] });
});

it.each([
  ['codex', 'plan', 'read-only', false],
  ['opencode', 'ask', 'plan', true],
  ['opencode', 'full', 'fullAccess', false],
  ['pi', 'edit', 'fullAccess', true],
  ['pi', 'full', 'fullAccess', false],
] as const)(
  '%s takes over from %s in %s, and the user is told if that is more',
  (id, leeway, expected, isMore) => {
    const agent = terminalAgentOf(id);
    const mode = modeWithin(agent, leeway);
    expect([mode.id, goesBeyond(agent, mode, leeway)]).toEqual([expected, isMore]);
  },
);
