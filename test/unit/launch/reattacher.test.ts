import { afterEach, expect, test, vi } from 'vitest';
import { Emitter } from '../../../extension/system/events';
import { Reattacher } from '../../../extension/terminals/reattacher';
import { unstartedOf } from '../../../extension/windows/terminalState';
import { ThisWindow } from '../../../extension/windows/thisWindow';

afterEach(() => vi.useRealTimers());

/** A window whose shells have lived through a reload, and whose tabs are yet to come back. */
function justReloaded(...ids: string[]) {
  vi.useFakeTimers();
  const terminals = ids.map((id, index) => ({ id, name: id, shell: { pid: index + 1, start: 'then' } }));
  const opened = new Emitter();
  const focused = [];
  const reattacher = new Reattacher({
    scope: 'shop',
    tabs: { onDidOpen: opened.event, all: () => [], allArrivedAt: Date.now() + 12_000 },
    shells: { identify: async ({ shell }) => shell },
    window: new ThisWindow(),
    otherWindows: { all: [{ presence: { scope: 'shop', terminals } }] },
    presence: { publish: vi.fn() },
    store: { locate: vi.fn() },
    processes: { find: async () => ({ start: 'then' }) },
    reportError: expect.unreachable,
  });
  const arrive = async (id: string) => {
    await vi.advanceTimersByTimeAsync(1000);
    opened.fire({ shell: terminals[ids.indexOf(id)].shell, focus: () => focused.push(id) });
  };
  return { reattacher, arrive, focused };
}

test('a terminal that is asked for before its tab is back is shown when it comes', async () => {
  const { reattacher, arrive, focused } = justReloaded('api', 'web');
  await Promise.all([reattacher.focus('web'), arrive('api').then(() => arrive('web'))]);
  expect(focused).toEqual(['web']);
});

test('a tab that comes late does not take the keyboard from one asked for since', async () => {
  const { reattacher, arrive, focused } = justReloaded('api', 'web');
  const asked = [reattacher.focus('api'), reattacher.focus('web')];
  await arrive('web');
  await arrive('api');
  await Promise.all(asked);
  expect(focused).toEqual(['web']);
});

test.each([
  [{ running: false, unstarted: true }, false, 'abandoned'],
  [{ running: true, typedAt: 1 }, false, 'abandoned'],
  [{ running: true, typedAt: 1 }, true, undefined],
  [{ running: true }, false, undefined],
  [{ running: false }, false, undefined],
])('a shell left as %j, and busy: %s, is unstarted: %s', async (left, busy, unstarted) => {
  const shell = { pid: 1, start: 0 };
  const window = new ThisWindow();
  new Reattacher({
    window,
    tabs: { onDidOpen: new Emitter().event, all: () => [{}] },
    shells: { identify: async () => shell, isBusy: async () => busy },
    otherWindows: { all: [{ presence: { terminals: [{ id: 'api', shell, ...left }] } }] },
    presence: { publish: vi.fn() },
    store: { locate: vi.fn() },
    reportError: expect.unreachable,
  });
  expect(unstartedOf(await vi.waitUntil(() => window.get('api')))).toBe(unstarted);
});
