// `usage` on the generated 1 GB history, beside ccusage. Speed is printed; only a wrong answer fails.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PROJECT_ROOT } from '../support/project';
import { claude, jsonLines } from '../support/transcripts';
import { bigHistory } from './history/index';
import { compare, measure, nodeProgram, report } from './measure';
import { ccusage } from './peers';

const ROUNDS = 7;
const FORKS = 50;

const { home: sharedHome, sessions } = await bigHistory();
const scratch = mkdtempSync(join(tmpdir(), 'aiw-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const [home, dataFolder] = [join(scratch, 'home'), join(scratch, 'shared')];
cpSync(sharedHome, home, { recursive: true, preserveTimestamps: true });
const env = { PATH: process.env.PATH, HOME: home, AI_WORKSPACE_HOME: dataFolder, TZ: 'Asia/Kolkata' };

const ofClaude = sessions.filter(({ agent }) => agent === 'claude').sort((a, b) => a.bytes - b.bytes);
for (const { id, file } of ofClaude.slice(800, 800 + FORKS)) {
  const forkId = `f0f0f0f0${id.slice(8)}`;
  const copy = readFileSync(join(home, file), 'utf8').replaceAll(id, forkId);
  writeFileSync(join(home, dirname(file), `${forkId}.jsonl`), copy);
}

const peer = await ccusage();
const ours = () => measure(nodeProgram(join(PROJECT_ROOT, 'dist', 'cli.cjs'), 'usage', '--json'), env);
const theirs = () => measure([peer, 'daily', '--offline', '--json'], env);
const costs = compare(ROUNDS, {
  peer: theirs,
  cold: () => (rmSync(dataFolder, { recursive: true, force: true }), ours()),
  // The first start after an empty data folder still saves compiled code.
  cached: () => (ours(), ours()),
});

const expected = JSON.parse(costs.peer.output).daily.map((day) => ({
  key: day.period,
  input: day.inputTokens,
  output: day.outputTokens,
  cacheRead: day.cacheReadTokens,
  cacheWrite: day.cacheCreationTokens,
}));
const tokensIn = ({ output }) =>
  JSON.parse(output, (key, value) => (key === 'cost' ? undefined : value)).rows;
for (const cost of [costs.cold, costs.cached]) assert.deepEqual(tokensIn(cost), expected);
console.log(`All four counts of ${expected.length} days agree with ccusage.`);
report('usage with an empty data folder, to ccusage', costs.cold, costs.peer, 0.5);
report('usage again, to ccusage', costs.cached, costs.peer, 0.1);

let appended = 0;
const { grown } = compare(ROUNDS, {
  grown() {
    const reply = claude.reply('ok', { id: `appended-${++appended}`, usage: { input_tokens: 1 } });
    appendFileSync(join(home, ofClaude.at(-1)!.file), jsonLines([reply]));
    return ours();
  },
});
report('usage after an append to the 200 MB session, to ccusage', grown, costs.peer);
console.log(`Peak memory: ${Math.round(costs.cold.peakMb)} MB, then ${Math.round(costs.cached.peakMb)} MB`);

const before = JSON.parse(ours().output);
for (const folder of ['.claude/projects', '.codex/sessions']) rmSync(join(home, folder), { recursive: true });
assert.deepEqual(JSON.parse(ours().output), before);
console.log('With every transcript deleted, the totals are the same.');
