import { afterEach, expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { ActionTable } from '../../../extension/app/actionTable';
import { attentionActions } from '../../../extension/attention/actions';
import { commitActions } from '../../../extension/changes/actions/commit';
import { showActions } from '../../../extension/changes/actions/show';
import { undoActions } from '../../../extension/changes/actions/undo';
import { commentActions } from '../../../extension/changes/comments/actions';
import { activationActions } from '../../../extension/launch/actions';
import { newTerminalActions } from '../../../extension/launch/newTerminalActions';
import { landingActions } from '../../../extension/teams/landing/actions';
import { membershipActions } from '../../../extension/terminals/membershipActions';
import { asClick, registerCommands } from '../../../extension/vscode/commands';
import { FakeUi } from '../../support/fakes/ui';

vi.mock('vscode', () => {
  const registered = new Map();
  return {
    Uri: URL,
    CancellationError: Error,
    window: { terminals: [{ processId: 7 }] },
    commands: {
      registerCommand: (id, run) => registered.set(id, run),
      executeCommand: async (id, input) => registered.get(id)(input),
    },
  };
});

const features = [
  attentionActions,
  activationActions,
  newTerminalActions,
  landingActions,
  membershipActions,
  showActions,
  commitActions,
  undoActions,
  commentActions,
];
const real = Object.assign({}, ...features.map((actionsOf) => actionsOf({})));

/** Real actions, with their arguments and their rules for a second click, that do other work. */
function register(work: object, diffs?: object) {
  const ui = new FakeUi();
  const actions = Object.entries(work).map(([name, run]) => ({ [name]: { ...real[name], run } }));
  ui.app = { actions: new ActionTable([async () => actions], { ui, reportError: vi.fn() }) };
  registerCommands(ui.app.actions, { current: diffs }, ui);
  return ui;
}

const execute = (name: string, input?: unknown) =>
  vscode.commands.executeCommand(`aiWorkspace.${name}`, input);
const menu = (target: object) => ({ webviewSection: 'terminal', target });
const refuse = () => Promise.reject(new Error('It has uncommitted changes.'));

afterEach(() => vi.useRealTimers());

test.each([
  ['a dashboard menu', () => execute('mergeChanges', menu({ terminal: 'api' }))],
  ["a terminal's menu", () => execute('addOpenTerminalToWorkspace', vscode.window.terminals[0])],
  ['a link', () => execute('mergeChanges', asClick({ terminal: 'api' }))],
  ['a button', (ui) => ui.app.actions.click('mergeChanges', { terminal: 'api' })],
])('a refusal from %s is shown, and not thrown for the editor to show again', async (_, click) => {
  const ui = register({ mergeChanges: refuse, addOpenTerminalToWorkspace: refuse });
  await click(ui);
  expect(ui.toasts).toEqual([
    { level: 'error', message: 'AI Workspace: It has uncommitted changes.', buttons: [] },
  ]);
});

test.each([
  [undefined, 'It has uncommitted changes.'],
  [{ terminal: 'api' }, 'It has uncommitted changes.'],
  [{ terminal: 5 }, 'Wrong argument for aiWorkspace.mergeChanges. terminal: Expected some text'],
])('with %j, as from the palette, a key or a program, it is thrown alone', async (input, message) => {
  const ui = register({ mergeChanges: refuse });
  await expect(execute('mergeChanges', input)).rejects.toThrow(message);
  expect(ui.toasts).toEqual([]);
});

test('a diff’s title bar and the palette give an action what it takes of the active tab', async () => {
  const [commitChanges, undoTurn, markReviewed, mergeChanges] = [vi.fn(), vi.fn(), vi.fn(), vi.fn()];
  const front = { session: 'one', turn: 2, file: '/shop/cart.ts' };
  register({ commitChanges, undoTurn, markReviewed, mergeChanges }, { front });
  await execute('commitChanges', new URL('multi-diff-editor:1'));
  await execute('markReviewed', new URL('multi-diff-editor:1'));
  await execute('undoTurn');
  await execute('undoTurn', { session: 'other' });
  await execute('mergeChanges');
  expect(
    [commitChanges, markReviewed, undoTurn, mergeChanges].flatMap(({ mock }) => mock.calls.flat()),
  ).toEqual([
    { session: 'one', turn: 2 },
    { session: 'one', file: '/shop/cart.ts', reviewed: true },
    { session: 'one', putBack: false },
    { session: 'other', putBack: false },
    {},
  ]);
});

test('a comment that cannot be saved keeps its box, and no other action is taken for a comment’s', async () => {
  const threads = { argumentOf: () => ({ comment: 'one', text: 'Why?' }), reopen: vi.fn() };
  const mergeChanges = vi.fn();
  const ui = register({ saveComment: refuse, mergeChanges }, { threads });
  await expect(execute('saveComment', {})).rejects.toThrow();
  expect([ui.toasts.length, threads.reopen.mock.calls]).toEqual([1, [['one']]]);
  await execute('mergeChanges', { terminal: 'api' });
  expect(mergeChanges.mock.calls).toEqual([[{ terminal: 'api' }]]);
});

test('a second click does nothing while the first is at work, or just after it', async () => {
  vi.useFakeTimers();
  const slow = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 5000)));
  const quick = vi.fn();
  register({ mergeChanges: slow, markRead: quick });
  const click = async (name: string, target: object, thenMs: number) => {
    void execute(name, menu(target));
    await vi.advanceTimersByTimeAsync(thenMs);
  };

  for (const terminal of ['api', 'api', 'web', 'api']) await click('mergeChanges', { terminal }, 1000);
  expect(slow.mock.calls).toEqual([[{ terminal: 'api' }], [{ terminal: 'web' }]]);

  await click('markRead', {}, 200);
  await click('markRead', {}, 1000);
  expect(quick).toHaveBeenCalledOnce();
  await click('markRead', {}, 0);
  expect(quick).toHaveBeenCalledTimes(2);
});

test('the next terminal can be asked for while the last is being set up', async () => {
  vi.useFakeTimers();
  const slow = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 60_000)));
  register({ newTerminal: slow });
  for (const thenMs of [200, 5000, 0]) {
    void execute('newTerminal', menu({ workspace: 'shop' }));
    await vi.advanceTimersByTimeAsync(thenMs);
  }
  expect(slow).toHaveBeenCalledTimes(2);
});

test('a program may repeat itself, and so may a click that goes to a terminal', async () => {
  const act = vi.fn();
  register({ newPlainTerminal: act, focusTerminal: act });
  await Promise.all(
    [1, 2].flatMap(() => [execute('newPlainTerminal', {}), execute('focusTerminal', menu({}))]),
  );
  expect(act).toHaveBeenCalledTimes(4);
});

test('a group of actions loads when one is first asked for, and again if that failed', async () => {
  const group = (name: string) => vi.fn(async () => [{ [name]: { ...real.mergeChanges, run: () => name } }]);
  const [usual, rare] = [group('usual'), group('rare').mockRejectedValueOnce(new Error('Out of memory'))];
  const table = new ActionTable([usual, rare], { ui: new FakeUi(), reportError: vi.fn() });
  expect(await Promise.all([table.run('usual'), table.run('usual')])).toEqual(['usual', 'usual']);
  expect([usual.mock.calls.length, rare.mock.calls.length]).toEqual([1, 0]);
  await expect(table.run('rare')).rejects.toThrow('Out of memory');
  expect(await table.run('rare')).toBe('rare');
});
