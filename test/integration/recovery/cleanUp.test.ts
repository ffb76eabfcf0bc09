import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { cleanUp } from '../../../extension/snapshots/recovery/cleanUp';
import { groupRows } from '../../../extension/snapshots/grouping';
import { FlagSigner } from '../../../extension/snapshots/flagSigner';
import { SnapshotStore } from '../../../extension/snapshots/store';
import { PresenceFiles } from '../../../extension/windows/presence';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { presence, scratchFolder } from '../../support/builders';
import { writeOld } from '../../support/transcripts';

const DAY = 86_400_000;
const SECRET = [{ flag: '--settings', value: '{"key":"secret"}', pass: 'path' }];

async function scene() {
  const root = scratchFolder();
  const dataFolder = join(root, 'data');
  const snapshotStore = new SnapshotStore(dataFolder, root);
  const stores = {
    terminal: new PrivateValues(dataFolder),
    snapshot: (await FlagSigner.open(dataFolder)).privateValues,
  };
  const flags = {
    terminal: await stores.terminal.conceal(SECRET),
    snapshot: await stores.snapshot.conceal(SECRET),
  };
  /** Returns the stores that still have their value. */
  const sweepAfter = async (ms: number, inMemory = []) => {
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);
    await cleanUp({ dataFolder, snapshotStore }, inMemory).finally(() => later.mockRestore());
    return Object.keys(flags).filter((name) =>
      existsSync(join(dataFolder, 'private', flags[name][0].privateId)),
    );
  };
  return { root, dataFolder, snapshotStore, stores, flags, sweepAfter };
}

it('deletes the values that nothing refers to, but no new one and not the key', async () => {
  const { dataFolder, sweepAfter } = await scene();
  expect(await sweepAfter(0)).toEqual(['terminal', 'snapshot']);
  expect(await sweepAfter(DAY)).toEqual([]);
  expect(readdirSync(join(dataFolder, 'private'))).toEqual(['key']);
});

it.each([
  ['data/workspaces/shop.json', 'terminal'],
  ['data/last-good/shop.json', 'terminal'],
  ['data/damaged/shop.1.json', 'terminal'],
  [`data/trash/shop.${Date.now()}.json`, 'terminal'],
  ['data/recovery/open.json', 'snapshot'],
  ['data/recovery/open.json.1.damaged', 'snapshot'],
  ['data/windows/first.json', 'snapshot'],
  ['data/snapshots/earlier/1.json', 'snapshot'],
  ['data/snapshots/manual/1.json', 'snapshot'],
])('spares a value that %s refers to, at any depth and though it is cut short', async (file, store) => {
  const { root, flags, sweepAfter } = await scene();
  writeOld(join(root, file), JSON.stringify({ any: { where: flags[store] } }).slice(0, -5));
  expect(await sweepAfter(DAY)).toEqual([store]);
});

it("spares a terminal's value that a snapshot names by its path, and one of a running agent", async () => {
  const { snapshotStore, stores, flags, sweepAfter } = await scene();
  writeOld(snapshotStore.latest, JSON.stringify(await stores.terminal.reveal(flags.terminal)));
  expect(await sweepAfter(DAY, flags.snapshot)).toEqual(['terminal', 'snapshot']);
});

it('spares the values of an editor that has not run since the upgrade', async () => {
  const { root, dataFolder, flags, sweepAfter } = await scene();
  await new PresenceFiles(dataFolder).write(presence('gone', { scope: JSON.stringify([join(root, 'old')]) }));
  writeOld(join(root, 'old', 'recovery', 'open.json'), JSON.stringify(flags.snapshot));
  expect(await sweepAfter(DAY)).toEqual(['snapshot']);
});

it('deletes nothing while a document cannot be read', async () => {
  const { root, flags, sweepAfter } = await scene();
  const file = writeOld(join(root, 'data', 'workspaces', 'shop.json'), ' '.repeat(5_000_000));
  await expect(sweepAfter(DAY)).rejects.toThrow('shop.json');
  writeFileSync(file, JSON.stringify(flags));
  expect(await sweepAfter(DAY)).toEqual(['terminal', 'snapshot']);
});

it('empties the trash after 30 days, and its values go with it', async () => {
  const { root, flags, sweepAfter } = await scene();
  const trash = join(root, 'data', 'trash');
  writeOld(join(trash, `shop.${Date.now()}.json`), JSON.stringify(flags.terminal));
  mkdirSync(join(trash, `a.${Date.now()}.kept`));
  writeOld(join(trash, 'notes.txt'), '');
  expect([await sweepAfter(29 * DAY), readdirSync(trash).length]).toEqual([['terminal'], 3]);
  expect([await sweepAfter(31 * DAY), readdirSync(trash)]).toEqual([[], ['notes.txt']]);
});

it('gives what an earlier release left in the trash its 30 days', async () => {
  const { root, sweepAfter } = await scene();
  const trash = join(root, 'data', 'trash');
  writeOld(join(trash, `shop.${Date.now() - 400 * DAY}.json`), '{}');
  await sweepAfter(DAY);
  expect(readdirSync(trash)).toHaveLength(1);
  await sweepAfter(32 * DAY);
  expect(readdirSync(trash)).toEqual([]);
});

it('spares the values of a named snapshot while it is there, and for 30 days after it has moved', async () => {
  const { root, snapshotStore, flags, sweepAfter } = await scene();
  const file = join(root, 'friday.json');
  const row = { sessionId: 'a', agent: 'claude', projectPath: '/shop', tier: 'open', flags: flags.snapshot };
  await snapshotStore.save(await groupRows([row], 'linux', 0), { automatic: false, file });
  const noted = join(snapshotStore.folder, 'references');
  expect(readdirSync(noted)).toHaveLength(1);
  utimesSync(join(noted, readdirSync(noted)[0]), 0, 0);
  expect(await sweepAfter(DAY)).toEqual(['snapshot']);
  // An earlier release noted nothing.
  rmSync(noted, { recursive: true });
  expect(await sweepAfter(DAY)).toEqual(['snapshot']);
  renameSync(file, join(root, 'moved.json'));
  expect(await sweepAfter(29 * DAY)).toEqual(['snapshot']);
  expect(await sweepAfter(31 * DAY)).toEqual([]);
});

it('an Undo brings its values back, however late it comes', async () => {
  const { stores, flags, sweepAfter } = await scene();
  const saveValues = await stores.terminal.remember({ flags: flags.terminal });
  expect(await sweepAfter(DAY)).toEqual([]);
  await saveValues();
  expect(await sweepAfter(0)).toEqual(['terminal']);
});
