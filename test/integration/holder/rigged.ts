import { rm } from 'node:fs/promises';
import { test as base } from 'vitest';
import { holdersIn, Rig, shortFolder } from '../../support/holder/rig';

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** The tests of a file share one data folder, since each copy of the build takes time. */
export const test = base.extend<{
  shared: { data: string; holders: Rig['holders'] };
  rig: Rig;
  own: Rig & { data: string };
}>({
  shared: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const data = await shortFolder();
      await use({ data, holders: holdersIn(data) });
      await remove(data);
    },
    { scope: 'file' },
  ],
  async rig({ shared }, use) {
    const rig = await Rig.create(shared.holders);
    await use(rig);
    await rig.dispose();
  },
  /** With a data folder to itself. */
  // eslint-disable-next-line no-empty-pattern
  async own({}, use) {
    const data = await shortFolder();
    const rig = await Rig.create(holdersIn(data));
    await use(Object.assign(rig, { data }));
    await rig.dispose();
    await remove(data);
  },
});
