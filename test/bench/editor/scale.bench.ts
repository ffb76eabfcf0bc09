// The usual size and ten times that, with transcripts of a few lines, so that only the counts differ.
import type { Frame } from 'playwright';
import { test } from '../../support/fixtures';
import { NEEDLE } from '../history';
import { furnish } from './furnish';
import {
  gauged,
  holdBack,
  medianActivation,
  openHistory,
  percentile,
  report,
  reportActivation,
  reportOwnWork,
  reportStall,
  search,
  timeFirstRows,
  untilCodeIsKept,
} from './rig';

/** The time of each frame while a list scrolls by half a screen in each. */
function scrollFrames(dashboard: Frame, inside: string): Promise<number[]> {
  return dashboard.locator(inside).evaluate(async (element) => {
    const list = element.closest('.virtual') ?? document.documentElement;
    const frames: number[] = [];
    let last = await new Promise(requestAnimationFrame);
    for (let step = 0; step < 100; step++) {
      list.scrollTop = (list.scrollTop + 300) % (list.scrollHeight - list.clientHeight);
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  });
}

const usual = new Map<string, number>();

// Node's own cache, with which the flows start sooner. A user's editor has none.
test.use({ compileCache: false });
test.describe.configure({ mode: 'serial' });

for (const scale of [1, 10]) {
  test(`${scale} times the usual size`, async ({ editor, machine }) => {
    furnish(editor, machine.home, scale);
    await holdBack(editor);
    const window = await editor.open();
    const compare = (what: string, ms: number) => {
      if (scale === 1) usual.set(what, ms);
      else report(`${what} (${Math.round(usual.get(what))} ms), at ten times`, ms / usual.get(what), '×', 12);
    };
    const measure = async (what: string, work: () => Promise<unknown>) => {
      const reading = await gauged(window, `${what}-${scale}`, work);
      compare(what, reading.ms);
      reportStall(`${what} at ${scale}×`, reading);
    };

    const first = `first activation at ${scale}×`;
    reportOwnWork(first, await reportActivation(window, first));
    await untilCodeIsKept(editor);
    const later = await medianActivation(window);
    reportOwnWork(`activation at ${scale}×`, later);
    compare('Activation', later.threadMs);
    await window.reload();
    await reportActivation(window, `activation at ${scale}×`);
    const { product, ms } = await timeFirstRows(window);
    const { dashboard } = product;
    const scroll = async (what: string, inside: string) =>
      report(
        `Scrolling ${what}, 95th percentile frame`,
        percentile(await scrollFrames(dashboard, inside), 0.95),
        ' ms',
      );
    compare('First rows', ms);
    if (scale > 1) await scroll('the workspaces', '.cards');

    await product.showTab('Sessions');
    await measure('Listing', () => openHistory(dashboard));
    if (scale > 1) await scroll('History', '.history li >> nth=0');
    await measure('Search', () => search(dashboard, NEEDLE));
    await measure('Teams', async () => {
      await product.showTab('Teams');
      await dashboard.locator('.audit li').first().waitFor({ state: 'attached' });
    });
    if (scale > 1) await scroll('the teams', '.cards');
  });
}
