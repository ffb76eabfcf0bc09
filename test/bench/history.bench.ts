// The command line on a generated 1 GB history, beside its peers. Speed is printed; only a wrong answer fails.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { PROJECT_ROOT } from '../support/project';
import { claude, jsonLines, writeClaude } from '../support/transcripts';
import { bigHistory, NEEDLE } from './history/index';
import { compare, measure, nodeProgram, report, seconds, verdict } from './measure';
import { ripgrep, sdkLister } from './peers';
import { buildPreviewer } from './previewer';

const ROUNDS = 9;
const PEAK_TARGET_MB = 150;

const { home: sharedHome, sessions } = await bigHistory();
const scratch = mkdtempSync(join(tmpdir(), 'aiw-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const [home, dataFolder] = [join(scratch, 'home'), join(scratch, 'shared')];
cpSync(sharedHome, home, { recursive: true, preserveTimestamps: true });
const env = { PATH: process.env.PATH, HOME: home, AI_WORKSPACE_HOME: dataFolder };

const cli = (...args: string[]) =>
  measure(nodeProgram(join(PROJECT_ROOT, 'dist', 'cli.cjs'), ...args, '--json'), env);
const withoutCache = (...args: string[]) => {
  rmSync(dataFolder, { recursive: true, force: true });
  return cli(...args);
};

const lister = await sdkLister();
const listing = compare(ROUNDS, {
  sdk: () => measure(nodeProgram(lister), env),
  cold: () => withoutCache('sessions', '--all'),
  cached: () => cli('sessions', '--all'),
  node: () => measure([process.execPath, '-e', ''], env),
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
report('sessions --all without a cache, to the SDK', listing.cold, listing.sdk, 0.5);
report('sessions --all with its cache, to the SDK', listing.cached, listing.sdk, 0.25);
report('Node alone, to the SDK', listing.node, listing.sdk);

const rg = await ripgrep();
const bySize = sessions.filter(({ agent }) => agent === 'claude').sort((a, b) => a.bytes - b.bytes);
const [small, giant] = [bySize[Math.floor(bySize.length / 4)], bySize.at(-1)!];
const grep = () => measure([rg, '-liF', NEEDLE, join(home, '.claude'), join(home, '.codex')], env);
const first = compare(3, { rg: grep, search: () => withoutCache('search', NEEDLE) });
let appended = 0;
const append = () => {
  const word = `appended-${++appended}-ago`;
  appendFileSync(join(home, giant.file), jsonLines([claude.reply(word, {}, { cwd: giant.cwd })]));
  return word;
};
const search = compare(ROUNDS, {
  rg: grep,
  afterAppend: () => (append(), cli('search', NEEDLE)),
  // No signature rules it out, so nearly all of the index is read.
  worst: () => cli('search', '"invoice invoice invoice invoice invoice invoice invoice"'),
  common: () => cli('search', 'checkout', 'loi'),
});
const idsOf = (found: readonly { id: string }[]) => found.map(({ id }) => id).sort();
for (const { output } of [first.search, search.afterAppend]) {
  assert.deepEqual(idsOf(JSON.parse(output)), idsOf(sessions.filter(({ needle }) => needle === 'said')));
}
assert.deepEqual(idsOf(JSON.parse(cli('search', append()).output)), [giant.id]);
report('The first search, to rg -liF', first.search, first.rg, 15);
report('A search after an append to the 200 MB session, to rg -liF', search.afterAppend, search.rg, 1);
report(
  `A phrase of common words, with ${JSON.parse(search.worst.output).length} hits`,
  search.worst,
  search.rg,
);
report(`Two common words, with ${JSON.parse(search.common.output).length} hits`, search.common, search.rg);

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

const LONG_ID = '30303030-3030-4030-8030-303030303030';
function showLongLine(role: 'user' | 'tool', piece: string): number {
  const text = piece.repeat(30_000_000 / (Buffer.byteLength(JSON.stringify(piece)) - 2));
  const long = role === 'user' ? claude.user(text) : claude.result('call', text);
  writeClaude(join(home, '.claude'), LONG_ID, [
    claude.user('go'),
    claude.call('call', 'Bash', {}),
    long,
    claude.reply('seen'),
  ]);
  const { output, peakMb } = cli('show', LONG_ID);
  const said = JSON.parse(output).messages.map((message) => message.text);
  assert.ok(isDeepStrictEqual(said, role === 'user' ? ['go', text.trim(), 'seen'] : ['go', 'seen']));
  return peakMb;
}

const peaks = {
  listing: Math.max(listing.cold.peakMb, listing.cached.peakMb),
  search: Math.max(...[first.search, search.afterAppend, search.common].map(({ peakMb }) => peakMb)),
  preview: preview.giant.peakMb,
  show: shown.giant.peakMb,
  "show with a tool's output of 30 MB": showLongLine('tool', 'a "line" of größe 数据\n'),
  'show with a message of 30 MB': showLongLine('user', 'a "line" of a log\n'),
  'the same beyond Latin-1': showLongLine('user', 'a "line" of größe 数据\n'),
};
for (const [what, peak] of Object.entries(peaks)) {
  console.log(`Peak memory, ${what}: ${Math.round(peak)} MB (${verdict(peak, PEAK_TARGET_MB)})`);
}
