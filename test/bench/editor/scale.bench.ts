// The usual size and ten times that, with transcripts of a few lines, so that only the counts differ.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Frame } from 'playwright';
import { dataFolderOf } from '../../e2e/product';
import type { Editor } from '../../support/editor/editor';
import { test } from '../../support/fixtures';
import { claude, claudeTurns, jsonLines, writeOld } from '../../support/transcripts';
import { NEEDLE } from '../history';
import { times } from '../history/dice';
import { gauged, holdBack, openHistory, percentile, PRODUCT_ID, report, search, timeFirstRows } from './rig';

function furnish(editor: Editor, home: string, scale: number): void {
  times(2000 * scale, (index) => {
    const project = `project-${index % (60 * scale)}`;
    const first = claude.user(`Task ${index} ${index % 100 ? '' : NEEDLE}`, { cwd: `/home/ada/${project}` });
    const file = path.join(home, '.claude', 'projects', project, `${randomUUID()}.jsonl`);
    writeOld(file, jsonLines([first, ...claudeTurns(5)]), index);
  });
  const agent = { kind: 'agent', agent: 'claude', flags: [], fullAccess: false, cwd: home, roleId: 'worker' };
  const entry = { at: new Date().toISOString(), event: 'dispatch', from: 'lead', to: 'api', text: 'A task' };
  times(10 * scale, (index) => {
    const id = `workspace-${index}`;
    const terminals = times(8, (place) => ({ ...agent, id: randomUUID(), name: `agent ${place}` }));
    const roles = [{ id: 'worker', name: 'worker', kind: 'worker' }];
    const workspace = { version: 1, id, name: id, lastActiveAt: index, terminals, roles };
    writeOld(path.join(dataFolderOf(editor), 'workspaces', `${id}.json`), JSON.stringify(workspace));
    writeOld(path.join(dataFolderOf(editor), 'orch', id, 'audit.log'), jsonLines(times(1000, () => entry)));
  });
}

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
      const { ms, stallMs } = await gauged(window, `${what}-${scale}`, work);
      compare(what, ms);
      if (scale > 1) report(`${what}, longest stall`, stallMs, ' ms');
    };

    await measure('Activation', () => window.companion.call('activate', PRODUCT_ID));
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
