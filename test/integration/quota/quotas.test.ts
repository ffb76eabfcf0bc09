import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { meterFolderOf } from '../../../extension/agents';
import { ClaudeMeter } from '../../../extension/agents/claude/meter/reader';
import { SeenStore } from '../../../extension/attention/seenStore';
import { Quotas } from '../../../extension/sessions/quota/quotas';
import { Emitter } from '../../../extension/system/events';
import { scratchFolder } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';

const HOUR = 3_600_000;
const fail = (error: unknown) => expect.fail(String(error));

function scene(live: string[] = []) {
  const [dataFolder, userHome, changed] = [scratchFolder(), scratchFolder(), new Emitter()];
  const home = { agent: 'claude', folder: join(userHome, '.claude') } as const;
  const folder = join(meterFolderOf(dataFolder, home), 'readings');
  mkdirSync(folder, { recursive: true });
  const resetsAt = new Date(Date.now() + 2 * HOUR).toISOString();
  const store = (sessionId: string, ago: number, percentUsed?: number) => {
    const rateLimits = percentUsed ? [{ kind: 'five_hour', percentUsed, resetsAt }] : [];
    const reading = { version: 1, sessionId, at: Date.now() - ago, rateLimits };
    writeFileSync(join(folder, `${sessionId}.json`), JSON.stringify(reading));
  };
  const open = async () => {
    const quotas = new Quotas({
      ...{ dataFolder, userHome, reportError: fail, homes: { all: () => [home] } },
      liveSessions: { all: live.map((id) => ({ id, home })), onDidChange: changed.event },
      settings: Object.assign(fakeSettings(), { quotaReservePercent: () => 10 }),
    });
    onTestFinished(() => quotas.dispose());
    await quotas.refresh();
    return quotas;
  };
  return { store, open, changed };
}

const sleeper = (id: string) => ({ kind: 'agent', agent: 'claude', session: { id } });

it('an API key in one terminal leaves the meter and the reserve to the subscription in another', async () => {
  const { store, open } = scene(['subscribed', 'keyed']);
  store('subscribed', 9000, 95);
  store('keyed', 10);
  const quotas = await open();
  expect(quotas.accounts).toMatchObject([{ windows: [{ usedPercent: 95 }] }]);
  expect(quotas.reserveOf(undefined, sleeper('new'))).toContain('95%');
});

it('a sleeper that runs on an API key is not held', async () => {
  const { store, open } = scene();
  store('keyed', 9000);
  store('subscribed', 10, 95);
  const quotas = await open();
  expect(quotas.reserveOf(undefined, sleeper('subscribed'))).toContain('95%');
  expect(quotas.reserveOf(undefined, sleeper('keyed'))).toBeUndefined();
});

it('a reset that passed while the machine slept is noticed within a minute', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { store, open } = scene();
  store('a', 10, 95);
  const quotas = await open();
  await vi.advanceTimersByTimeAsync(1000);
  await quotas.refresh();
  vi.setSystemTime(Date.now() + 3 * HOUR);
  vi.advanceTimersByTime(60_000);
  expect(quotas.accounts).toEqual([]);
});

it('a folder that is watched is read when it changes, and not with each step of an agent', async () => {
  const { store, open, changed } = scene(['a']);
  const quotas = await open();
  await setTimeout(700);
  const read = vi.spyOn(ClaudeMeter.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  changed.fire();
  await setTimeout(500);
  expect(read).not.toHaveBeenCalled();
  store('a', 0, 42);
  await expect.poll(() => quotas.accounts, { timeout: 10_000 }).toHaveLength(1);
});

it('a week of other alerts does not make us forget that of a quota', async () => {
  const dataFolder = scratchFolder();
  const ours = ['quota ["claude"] 9', 'system quota ["claude"] 9', 'command quota ["claude"] 9'];
  const others = Array.from({ length: 997 }, (_, index) => [`finished ${index}`, 2]);
  const told = Object.fromEntries([...ours.map((key) => [key, 1]), ...others]);
  mkdirSync(join(dataFolder, 'attention'));
  writeFileSync(join(dataFolder, 'attention', 'notes.json'), JSON.stringify({ version: 1, seen: {}, told }));
  const store = new SeenStore(dataFolder, fail, { watches: false });
  onTestFinished(() => store.dispose());
  for (const key of ['a', 'b', 'c', 'd']) await store.claim(key);
  for (const key of ours) expect(await store.claim(key)).toBe(false);
  expect(store.told.length).toBeLessThan(1004);
});
