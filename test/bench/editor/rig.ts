import { rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from 'playwright';
import { listFolder } from '../../../extension/system/files';
import { dataFolderOf, Product } from '../../e2e/product';
import type { Gauging, Reading } from '../../support/editor/companion/protocol';
import type { Editor } from '../../support/editor/editor';
import type { EditorWindow } from '../../support/editor/window';
import { readJson, writeJson } from '../../support/machine/jsonFile';
import type { Machine } from '../../support/machine/machine';
import { until } from '../../support/until';
import { bigHistory } from '../history';

export const PRODUCT_ID = 'ai-workspace.ai-workspace';
const SETTLE_MS = 2000;

/** Prints, and never judges: a busy machine must not fail a run. */
export function report(what: string, value: number, unit: string, target?: number): void {
  const ratio = target
    ? ` (${(value / target).toFixed(2)}× the target${value > target ? ', MISSED' : ''})`
    : '';
  console.log(`${what}: ${Number(value.toPrecision(3))}${unit}${ratio}`);
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** With `BENCH_PROFILES` set to a folder, it also leaves a CPU profile there. */
export async function gauged(
  window: EditorWindow,
  name: string,
  work: () => Promise<unknown>,
  { stalls = true }: Gauging = {},
): Promise<Reading> {
  const folder = process.env.BENCH_PROFILES;
  const profileFile = folder && path.resolve(folder, `${name}.cpuprofile`);
  await window.companion.call('startGauges', { stalls, profileFile });
  await work();
  return window.companion.call('stopGauges');
}

/** Judged by the thread's CPU time, which includes the editor's own work there but no waiting for a core. */
export function reportStall(what: string, { busyMs, stallMs }: Reading): void {
  report(`Longest stall, ${what} (${Math.round(stallMs)} ms by the clock)`, busyMs, ' ms', 50);
}

/** With what a start goes on to do after it has answered the editor. Returns the cost until that answer. */
export async function reportActivation(window: EditorWindow, what: string): Promise<Reading> {
  await sleep(SETTLE_MS);
  let answered: Reading;
  const whole = await gauged(window, what, async () => {
    answered = await window.companion.call('activate', PRODUCT_ID);
    await sleep(SETTLE_MS);
  });
  report(`CPU time, ${what} and the ${SETTLE_MS / 1000} s after it`, whole.threadMs, ' ms');
  reportStall(what, whole);
  return answered;
}

export function reportOwnWork(what: string, { threadMs, ms }: Reading): void {
  report(`Our own work, ${what} (${Math.round(ms)} ms by the clock)`, threadMs, ' ms', 100);
}

/** Of five, each in a new host. Nothing watches for stalls, which would add to the thread's time. */
export async function medianActivation(window: EditorWindow): Promise<Reading> {
  const readings: Reading[] = [];
  while (readings.length < 5) {
    await window.reload();
    await sleep(SETTLE_MS);
    readings.push(await window.companion.call('activate', PRODUCT_ID));
  }
  return readings.sort((a, b) => a.threadMs - b.threadMs)[2];
}

/** Every start but the first after an update finds the code that an earlier one has compiled. */
export async function untilCodeIsKept(editor: Editor): Promise<void> {
  const names = () => listFolder(path.join(dataFolderOf(editor), 'cache', 'code'));
  await until('the compiled code', async () => (await names()).some((name) => name.startsWith('extension-')));
}

/** Keeps the product from starting with the editor, so that one extension host is measured without it and with it. */
export async function holdBack({ server }: Editor): Promise<void> {
  const [{ relativeLocation }] = (
    await readJson<{ relativeLocation: string }[]>(path.join(server.extensions, 'extensions.json'))
  ).filter((each) => each.relativeLocation.startsWith(PRODUCT_ID));
  const manifest = path.join(server.extensions, relativeLocation, 'package.json');
  await writeJson(manifest, { ...(await readJson<object>(manifest)), activationEvents: [] });
  await rm(path.join(server.userData, 'CachedProfilesData'), { recursive: true, force: true });
}

export async function giveHistory(machine: Machine): Promise<void> {
  const { home } = await bigHistory();
  await machine.run('cp', ['-Rp', path.join(home, '.claude'), path.join(home, '.codex'), machine.home]);
  const settings = path.join(machine.home, '.claude', 'settings.json');
  await writeJson(settings, { ...(await readJson<object>(settings)), cleanupPeriodDays: 36_500 });
}

/** The editor's frame around a page notes how long after the page began to load its first card was there. */
export async function timeFirstRows(window: EditorWindow): Promise<{ product: Product; ms: number }> {
  await window.page.addInitScript(() => {
    const look = () => {
      const page = document.querySelector<HTMLIFrameElement>('iframe#active-frame')?.contentWindow;
      if (!page?.document.querySelector('.card')) requestAnimationFrame(look);
      else page.document.body.dataset.firstRows = `${page.performance.now()}`;
    };
    look();
  });
  const product = await Product.show(window);
  const ms = await product.dashboard.locator('body[data-first-rows]').getAttribute('data-first-rows');
  return { product, ms: Number(ms) };
}

export async function openHistory(dashboard: Frame): Promise<void> {
  await dashboard.getByRole('button', { name: 'History' }).click();
  await dashboard.locator('.history .badge').waitFor({ timeout: 300_000 });
}

export async function search(dashboard: Frame, text: string): Promise<void> {
  await dashboard.getByRole('searchbox').fill(text);
  await dashboard.getByText(/^\d+ conversations?$/).waitFor({ timeout: 300_000 });
  await dashboard.getByRole('searchbox').clear();
}
