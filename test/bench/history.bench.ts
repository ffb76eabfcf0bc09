// The command line on a generated 1 GB history, beside its peers. Speed is printed; only a wrong answer fails.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/project';
import { bigHistory, NEEDLE } from './history/index';
import { compare, type Cost, measure, nodeProgram } from './measure';
import { ripgrep, sdkLister } from './peers';
import { buildPreviewer } from './previewer';

const ROUNDS = 9;
const PEAK_TARGET_MB = 150;

const { home, sessions } = await bigHistory();
const scratch = mkdtempSync(join(tmpdir(), 'aiw-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const dataFolder = join(scratch, 'shared');
const env = { PATH: process.env.PATH, HOME: home, AI_WORKSPACE_HOME: dataFolder };

const cli = (...args: string[]) =>
  measure(nodeProgram(join(PROJECT_ROOT, 'dist', 'cli.cjs'), ...args, '--json'), env);
const withoutCache = (...args: string[]) => {
  rmSync(dataFolder, { recursive: true, force: true });
  return cli(...args);
};
const seconds = ({ cpu }: Cost) => `${cpu.toFixed(2)} s`;
const verdict = (value: number, target: number) => `target ${target}${value > target ? ', MISSED' : ''}`;

function report(what: string, ours: Cost, peer: Cost, target: number): void {
  const ratio = ours.cpu / peer.cpu;
  console.log(
    `${what}: ${ratio.toFixed(2)}× (${seconds(ours)} to ${seconds(peer)}; ${verdict(ratio, target)})`,
  );
}

const lister = await sdkLister();
const listing = compare(ROUNDS, {
  sdk: () => measure(nodeProgram(lister), env),
  cold: () => withoutCache('sessions', '--all'),
  cached: () => cli('sessions', '--all'),
});
const expected = sessions.map(({ id, cwd, userTitle, generatedTitle, firstPrompt }) => [
  id,
  { cwd, title: userTitle ?? generatedTitle ?? firstPrompt },
]);
for (const { output } of [listing.cold, listing.cached]) {
  const listed = JSON.parse(output).map(({ id, cwd, title }) => [id, { cwd, title }]);
  assert.deepEqual(Object.fromEntries(listed), Object.fromEntries(expected));
}
console.log(
  `All ${sessions.length} sessions have their folder and title. The SDK lists ${JSON.parse(listing.sdk.output).length}.`,
);
report('sessions --all without a cache, to the SDK', listing.cold, listing.sdk, 0.6);
report('sessions --all with its cache, to the SDK', listing.cached, listing.sdk, 0.3);

const rg = await ripgrep();
const firstSearch = withoutCache('search', NEEDLE);
const search = compare(ROUNDS, {
  rg: () => measure([rg, '-liF', NEEDLE, join(home, '.claude'), join(home, '.codex')], env),
  repeated: () => cli('search', NEEDLE),
});
const idsOf = (found: readonly { id: string }[]) => found.map(({ id }) => id).sort();
for (const { output } of [firstSearch, search.repeated]) {
  assert.deepEqual(idsOf(JSON.parse(output)), idsOf(sessions.filter(({ needle }) => needle === 'said')));
}
report('A repeated search, to rg -liF', search.repeated, search.rg, 1.5);
console.log(`The first search, which fills the cache: ${seconds(firstSearch)}`);

const bySize = sessions.filter(({ agent }) => agent === 'claude').sort((a, b) => a.bytes - b.bytes);
const [small, giant] = [bySize[Math.floor(bySize.length / 4)], bySize.at(-1)!];
const previewer = await buildPreviewer(scratch);
const preview = compare(ROUNDS, {
  small: () => measure(nodeProgram(previewer, small.id), env),
  giant: () => measure(nodeProgram(previewer, giant.id), env),
});
assert.equal(JSON.parse(preview.giant.output).length, 6);
report(
  `A preview of 200 MB, to one of ${Math.round(small.bytes / 1000)} kB`,
  preview.giant,
  preview.small,
  2,
);

const shown = compare(ROUNDS, {
  small: () => cli('show', small.id, '--last', '6'),
  giant: () => cli('show', giant.id, '--last', '6'),
});
console.log(
  `show --last 6, which also adds up every token: ${seconds(shown.giant)} to ${seconds(shown.small)}`,
);

const peaks = {
  listing: Math.max(listing.cold.peakMb, listing.cached.peakMb),
  search: Math.max(firstSearch.peakMb, search.repeated.peakMb),
  preview: preview.giant.peakMb,
  show: shown.giant.peakMb,
};
for (const [what, peak] of Object.entries(peaks)) {
  console.log(`Peak memory, ${what}: ${Math.round(peak)} MB (${verdict(peak, PEAK_TARGET_MB)})`);
}
