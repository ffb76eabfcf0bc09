// The 1 GB history, searched from the Sessions tab while its largest conversation grows.
import { appendFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from 'playwright';
import { Product } from '../../e2e/product';
import { expect, test } from '../../support/fixtures';
import { claude, jsonLines } from '../../support/transcripts';
import { bigHistory, NEEDLE } from '../history';
import { compare, measure } from '../measure';
import { ripgrep } from '../peers';
import { gauged, giveHistory, percentile, report, reportStall, search } from './rig';

const ROUNDS = 9;
/** Past the minute after which History's thread ends. */
const REST_MS = 65_000;

/** From Enter to the frame with the hit. Typing alone starts a search only after a pause. */
async function timeFirstHit(dashboard: Frame, word: string): Promise<number> {
  const box = dashboard.getByRole('searchbox');
  const timing = box.evaluate(
    (input, wanted) =>
      new Promise<number>((resolve) => {
        const onKey = () => {
          const began = performance.now();
          const look = () =>
            document.querySelector('.hit mark')?.textContent === wanted
              ? resolve(performance.now() - began)
              : requestAnimationFrame(look);
          look();
        };
        input.addEventListener('keydown', onKey, { once: true });
      }),
    word,
  );
  await box.fill(word);
  await box.press('Enter');
  const ms = await timing;
  await dashboard.getByText('1 conversation', { exact: true }).waitFor();
  return ms;
}

test('searching after an append', async ({ editor, machine }) => {
  await giveHistory(machine);
  const giant = (await bigHistory()).sessions.find(({ quirk }) => quirk === 'giant');
  const product = await Product.open(editor);
  const { window, dashboard } = product;
  await product.showTab('Sessions');
  const resident = async () => (await window.companion.call('weigh')).residentMb;
  const before = await resident();

  const first = await gauged(window, 'first-search', () =>
    Promise.all([
      search(dashboard, NEEDLE),
      dashboard.getByText(/Reading for the first time… \d+%/).waitFor(),
    ]),
  );
  report('The first search, by the clock', first.ms, ' ms');
  reportStall('first search', first);

  let appended = 0;
  const afterAppend = async () => {
    const word = `appended-${++appended}-ago`;
    const record = claude.reply(word, {}, { cwd: giant.cwd, timestamp: new Date().toISOString() });
    await appendFile(path.join(machine.home, giant.file), jsonLines([record]));
    await sleep(1000);
    return timeFirstHit(dashboard, word);
  };
  const times: number[] = [];
  while (times.length < ROUNDS) times.push(await afterAppend());
  const command = [
    await ripgrep(),
    '-liF',
    NEEDLE,
    ...['.claude', '.codex'].map((name) => path.join(machine.home, name)),
  ];
  const rgMs = 1000 * compare(ROUNDS, { rg: () => measure(command, { PATH: process.env.PATH }) }).rg.cpu;
  const ms = percentile(times, 0.5);
  report(
    `To the first hit after an append (${Math.round(ms)} ms), to rg (${Math.round(rgMs)} ms)`,
    ms / rgMs,
    '×',
    0.3,
  );
  report('Memory added while searching, resident', (await resident()) - before, ' MB');

  await sleep(REST_MS);
  report('Memory added a minute later, resident', (await resident()) - before, ' MB', 60);
  report('To the first hit after that rest', await afterAppend(), ' ms');

  await dashboard.locator('.hit .line-main').click();
  const viewer = await gauged(window, 'viewer', async () => {
    await expect((await window.webview('.viewer')).getByRole('search')).toHaveText(/1 of 1(?!\+|…)/, {
      timeout: 120_000,
    });
  });
  report('Opening that hit, until Find has been through 200 MB', viewer.ms, ' ms');
  reportStall('the same', viewer);
});
