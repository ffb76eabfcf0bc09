import { afterEach, expect, test, vi } from 'vitest';
import { ActiveTabLock } from '../../../extension/vscode/activeTabLock';
import { TabNames } from '../../../extension/vscode/tabNames';

const rename = vi.hoisted(() => vi.fn());
const editor = vi.hoisted(() => ({
  window: {
    activeTerminal: undefined,
    terminals: [],
    tabGroups: { activeTabGroup: { tabs: [] } },
    onDidChangeActiveTerminal: () => ({ dispose: vi.fn() }),
  },
  env: { shell: '/bin/bash' },
  commands: { executeCommand: (id, argument) => id.endsWith('renameWithArg') && rename(argument) },
}));
vi.mock('vscode', () => editor);
afterEach(() => {
  vi.useRealTimers();
  editor.window.terminals = [];
});

function tabNamed(name: string) {
  const terminal = {
    name,
    show: () => (editor.window.activeTerminal = terminal),
    creationOptions: {},
    exitStatus: undefined,
  };
  return { terminal, closed: false, arrival: 'at-startup' };
}

test("a name that lands on the wrong tab is taken back, and only the user's own is saved", async () => {
  vi.useFakeTimers();
  const [api, web] = [tabNamed('bash'), tabNamed('web')];
  rename
    .mockImplementation(({ name }) => (editor.window.activeTerminal.name = name))
    // The user clicks the other tab just then.
    .mockImplementationOnce(({ name }) => (web.terminal.name = name));
  const onRenamed = vi.fn();
  const names = new TabNames(0, new ActiveTabLock(), onRenamed, expect.unreachable);
  names.guard(api, 'api');
  names.guard(web, 'web');

  await vi.advanceTimersByTimeAsync(10_000);
  expect([api.terminal.name, web.terminal.name]).toEqual(['api', 'web']);
  expect(onRenamed).not.toHaveBeenCalled();

  web.terminal.name = 'api';
  await vi.advanceTimersByTimeAsync(1000);
  expect(onRenamed).toHaveBeenCalledExactlyOnceWith(web);
  names.dispose();
});

test('a tab that will not take its name stops coming to the front, and is named once the user goes there', async () => {
  vi.useFakeTimers();
  const [api, web] = [tabNamed('bash'), tabNamed('web')];
  web.terminal.show();
  rename.mockReset();
  const names = new TabNames(0, new ActiveTabLock(), expect.unreachable, expect.unreachable);
  names.guard(api, 'api');

  await vi.advanceTimersByTimeAsync(60_000);
  expect(rename).toHaveBeenCalledTimes(5);
  expect(editor.window.activeTerminal).toBe(web.terminal);

  rename.mockImplementation(({ name }) => (editor.window.activeTerminal.name = name));
  api.terminal.show();
  await vi.advanceTimersByTimeAsync(1000);
  expect(api.terminal.name).toBe('api');
  names.dispose();
});

test("the user's name is kept though it comes right after ours", async () => {
  vi.useFakeTimers();
  const api = tabNamed('dev');
  api.terminal.show();
  rename.mockImplementation(({ name }) => (editor.window.activeTerminal.name = name));
  const onRenamed = vi.fn();
  const names = new TabNames(0, new ActiveTabLock(), onRenamed, expect.unreachable);
  names.guard(api, 'server');

  await vi.advanceTimersToNextTimerAsync();
  expect(api.terminal.name).toBe('server');
  api.terminal.name = 'site';
  await vi.advanceTimersByTimeAsync(1000);
  expect(api.terminal.name).toBe('site');
  expect(onRenamed).toHaveBeenCalledExactlyOnceWith(api);
  names.dispose();
});

test.each([
  ['as it is being renamed', 'api', 'api'],
  ['as another is being renamed', 'web', 'api'],
  ['just before the renaming', -100, 'api'],
  ['so long before that the user has moved on', -5000, 'lead'],
])('a tab is asked for %s', async (_, when, inFront) => {
  vi.useFakeTimers();
  const [api, web, lead] = [tabNamed('bash'), tabNamed('bash'), tabNamed('lead')];
  const front = new ActiveTabLock();
  if (typeof when === 'number') {
    front.request(api.terminal.show);
    await vi.advanceTimersByTimeAsync(-when);
  }
  lead.terminal.show();
  rename.mockReset().mockImplementation(({ name }) => {
    if (name === when) front.request(api.terminal.show);
    editor.window.activeTerminal.name = name;
  });
  const names = new TabNames(0, front, expect.unreachable, expect.unreachable);
  names.guard(api, 'api');
  names.guard(web, 'web');

  await vi.advanceTimersByTimeAsync(500);
  expect([api.terminal.name, web.terminal.name]).toEqual(['api', 'web']);
  expect(editor.window.activeTerminal.name).toBe(inFront);
  names.dispose();
});

test.each([
  ['has been open all along', true, 'linter'],
  ['has only just opened', false, 'bash'],
])(
  'a name given as its tab closes is taken off a terminal of no workspace that %s',
  async (_, wasOpen, own) => {
    vi.useFakeTimers();
    const [closing, next] = [tabNamed('bash'), tabNamed(own)];
    editor.window.terminals = wasOpen ? [closing.terminal, next.terminal] : [closing.terminal];
    closing.terminal.show();
    rename
      .mockReset()
      .mockImplementation(({ name }) => (editor.window.activeTerminal.name = name))
      .mockImplementationOnce(({ name }) => {
        closing.closed = true;
        editor.window.terminals = [next.terminal];
        next.terminal.show();
        next.terminal.name = name;
      });
    const names = new TabNames(0, new ActiveTabLock(), expect.unreachable, expect.unreachable);
    names.guard(closing, 'shop 3');

    await vi.advanceTimersByTimeAsync(10_000);
    expect(rename.mock.calls).toEqual([[{ name: 'shop 3' }], [{ name: own }]]);
    expect(next.terminal.name).toBe(own);
    names.dispose();
  },
);

test('a name that has landed on the wrong terminal is not read as its own, even before it is taken off', async () => {
  vi.useFakeTimers();
  const [closing, next] = [tabNamed('bash'), tabNamed('linter')];
  next.terminal.creationOptions = { name: 'linter' };
  closing.terminal.show();
  const names = new TabNames(0, new ActiveTabLock(), expect.unreachable, expect.unreachable);
  const read = [];
  rename.mockReset().mockImplementationOnce(({ name }) => {
    // It took the name too, as it closed.
    Object.assign(closing.terminal, { name, exitStatus: {} });
    next.terminal.name = name;
    read.push(names.nameOf(next.terminal));
  });
  names.guard(closing, 'shop 3');

  await vi.advanceTimersByTimeAsync(500);
  expect(read).toEqual(['linter']);
  names.dispose();
});

test('a tab that closes while it waits for its turn is passed over', async () => {
  vi.useFakeTimers();
  const [api, web, docs] = [tabNamed('bash'), tabNamed('bash'), tabNamed('bash')];
  web.terminal.show();
  rename.mockReset().mockImplementation(({ name }) => {
    editor.window.activeTerminal.name = name;
    web.closed = true;
    Object.assign(web.terminal, { exitStatus: {}, show: expect.unreachable });
  });
  const reportError = vi.fn();
  const names = new TabNames(0, new ActiveTabLock(), expect.unreachable, reportError);
  for (const [name, tab] of Object.entries({ api, web, docs })) names.guard(tab, name);

  await vi.advanceTimersByTimeAsync(500);
  expect(rename.mock.calls).toEqual([[{ name: 'api' }], [{ name: 'docs' }]]);
  expect(reportError).not.toHaveBeenCalled();
  names.dispose();
});

test("an agent's new title waits for its tab to be in front, and never moves a tab there", async () => {
  vi.useFakeTimers();
  const [api, web] = [tabNamed('shop'), tabNamed('web')];
  web.terminal.show();
  const goThere = api.terminal.show;
  api.terminal.show = vi.fn();
  rename.mockReset().mockImplementation(({ name }) => (editor.window.activeTerminal.name = name));
  const onRenamed = vi.fn();
  const names = new TabNames(0, new ActiveTabLock(), onRenamed, expect.unreachable);
  names.guard(api, 'shop');
  for (const title of ['fix the cart', 'Cart totals']) {
    names.guard(api, title, 'in-front');
    await vi.advanceTimersByTimeAsync(10_000);
  }
  expect(rename).not.toHaveBeenCalled();

  goThere();
  await vi.advanceTimersByTimeAsync(1000);
  expect(api.terminal.name).toBe('Cart totals');
  expect(api.terminal.show).not.toHaveBeenCalled();
  expect(onRenamed).not.toHaveBeenCalled();

  web.terminal.show();
  names.guard(api, 'Cart and tax', 'in-front');
  api.terminal.name = 'mine';
  await vi.advanceTimersByTimeAsync(1000);
  expect(onRenamed).toHaveBeenCalledExactlyOnceWith(api);
  names.dispose();
});

test('a new title does not take the user back to the tab that they asked for a moment ago', async () => {
  vi.useFakeTimers();
  const api = tabNamed('shop');
  rename.mockReset().mockImplementation(({ name }) => (editor.window.activeTerminal.name = name));
  const front = new ActiveTabLock();
  const names = new TabNames(0, front, expect.unreachable, expect.unreachable);
  names.guard(api, 'shop');
  names.guard(api, 'Cart totals', 'in-front');
  const focus = vi.fn(api.terminal.show);
  front.request(focus);

  await vi.advanceTimersByTimeAsync(500);
  expect(api.terminal.name).toBe('Cart totals');
  expect(focus).toHaveBeenCalledOnce();
  names.dispose();
});

test('tabs keep out of the front while a question is open, however long, and are named after it', async () => {
  vi.useFakeTimers();
  const [api, web] = [tabNamed('bash'), tabNamed('claude')];
  rename.mockReset().mockImplementation(({ name }) => (editor.window.activeTerminal.name = name));
  const front = new ActiveTabLock();
  const names = new TabNames(0, front, expect.unreachable, expect.unreachable);
  names.guard(api, 'api');
  names.guard(web, 'web');
  void front.ask(() => new Promise((answer) => setTimeout(answer, 60_000)));

  await vi.advanceTimersByTimeAsync(59_000);
  expect(rename).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect([api.terminal.name, web.terminal.name]).toEqual(['api', 'web']);
  names.dispose();
});

test('a question that comes while tabs are being renamed opens once they are', async () => {
  vi.useFakeTimers();
  const [api, web] = [tabNamed('bash'), tabNamed('bash')];
  const front = new ActiveTabLock();
  let seen;
  rename.mockReset().mockImplementation(({ name }) => {
    seen ??= front.ask(async () => [api.terminal.name, web.terminal.name]);
    editor.window.activeTerminal.name = name;
  });
  const names = new TabNames(0, front, expect.unreachable, expect.unreachable);
  names.guard(api, 'api');
  names.guard(web, 'web');

  await vi.advanceTimersByTimeAsync(500);
  expect(await seen).toEqual(['api', 'web']);
  names.dispose();
});
