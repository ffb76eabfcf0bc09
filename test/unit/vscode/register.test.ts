import { afterEach, expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { registerCommands } from '../../../extension/vscode/commands/register';
import { runCommand } from '../../../extension/vscode/commands/run';

vi.mock('vscode', () => {
  const registered = new Map();
  return {
    Uri: URL,
    window: { terminals: [{ processId: 7 }], showErrorMessage: vi.fn(async () => undefined) },
    commands: {
      registerCommand: (id, run) => registered.set(id, run),
      executeCommand: async (id, input) => registered.get(id)(input),
    },
  };
});

const shown = vi.mocked(vscode.window.showErrorMessage);
const execute = (name: string, input?: unknown) =>
  vscode.commands.executeCommand(`aiWorkspace.${name}`, input);
const menu = (target: object) => ({ webviewSection: 'terminal', target });
const refuse = () => Promise.reject(new Error('It has uncommitted changes.'));

afterEach(() => {
  vi.useRealTimers();
  shown.mockClear();
});

test.each([
  ['a dashboard menu', () => execute('mergeChanges', menu({ terminal: 'api' }))],
  ["a terminal's menu", () => execute('addOpenTerminalToWorkspace', vscode.window.terminals[0])],
  ['a button', () => runCommand('mergeChanges', { terminal: 'api' })],
])('a refusal from %s is shown, and not thrown for the editor to show again', async (_, click) => {
  registerCommands({ mergeChanges: refuse, addOpenTerminalToWorkspace: refuse }, vi.fn());
  await click();
  await new Promise(setImmediate);
  expect(shown.mock.calls).toEqual([['AI Workspace: It has uncommitted changes.']]);
});

test.each([
  [undefined, 'It has uncommitted changes.'],
  [{ terminal: 'api' }, 'It has uncommitted changes.'],
  [{ terminal: 5 }, 'Wrong argument for aiWorkspace.mergeChanges. terminal: Expected some text'],
])('with %j, as from the palette, a key or a program, it is thrown alone', async (input, message) => {
  registerCommands({ mergeChanges: refuse }, vi.fn());
  await expect(execute('mergeChanges', input)).rejects.toThrow(message);
  expect(shown).not.toHaveBeenCalled();
});

test('a second click does nothing while the first is at work, or just after it', async () => {
  vi.useFakeTimers();
  const slow = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 5000)));
  const quick = vi.fn();
  registerCommands({ mergeChanges: slow, markRead: quick }, vi.fn());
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
  registerCommands({ newTerminal: slow }, vi.fn());
  for (const thenMs of [200, 5000, 0]) {
    void execute('newTerminal', menu({ workspace: 'shop' }));
    await vi.advanceTimersByTimeAsync(thenMs);
  }
  expect(slow).toHaveBeenCalledTimes(2);
});

test('a program may repeat itself, and so may a click that goes to a terminal', async () => {
  const act = vi.fn();
  registerCommands({ newPlainTerminal: act, focusTerminal: act }, vi.fn());
  await Promise.all(
    [1, 2].flatMap(() => [execute('newPlainTerminal', {}), execute('focusTerminal', menu({}))]),
  );
  expect(act).toHaveBeenCalledTimes(4);
});
