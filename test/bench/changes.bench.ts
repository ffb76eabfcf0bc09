// A session with 2,000 edits, read and told apart in its files by the command line. Only a wrong answer fails.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/project';
import { EditingClaude, EditingCodex, editManyTimes, writeSources } from '../support/editing';
import { compare, measure, nodeProgram } from './measure';

const [EDITS, ROUNDS, TARGET_SECONDS] = [2000, 5, 1];
const home = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-bench-')));
process.on('exit', () => rmSync(home, { recursive: true }));
const env = { PATH: process.env.PATH, HOME: home };
const parseAll =
  'for (const line of fs.readFileSync(process.argv[1], "utf8").split("\\n")) line && JSON.parse(line)';

for (const [name, Agent] of [
  ['Claude', EditingClaude],
  ['Codex', EditingCodex],
] as const) {
  for (const [files, lines] of [
    [100, 200],
    [1, 5000],
    [2000, 50],
  ]) {
    const shop = join(home, `${name}-${files}`);
    writeSources(shop, files, lines);
    for (const args of ['init -q', 'add .', '-c user.name=B -c user.email=b@example.com commit -qm First'])
      execFileSync('git', args.split(' '), { cwd: shop, env });
    const agent = new Agent(home, shop);
    editManyTimes(agent, EDITS, files);

    let wall = Infinity;
    const { ours, peer } = compare(ROUNDS, {
      ours() {
        const start = performance.now();
        const cost = measure(
          nodeProgram(join(PROJECT_ROOT, 'dist', 'cli.cjs'), 'changes', agent.id, '--json'),
          env,
        );
        wall = Math.min(wall, (performance.now() - start) / 1000);
        return cost;
      },
      peer: () => measure([process.execPath, '-e', parseAll, agent.transcript], env),
    });
    const listed = JSON.parse(ours.output);
    assert.deepEqual(
      [listed.files.length, listed.files.reduce((sum, { added }) => sum + added, 0), listed.otherFiles],
      [files, EDITS, []],
    );
    const megabytes = (statSync(agent.transcript).size / 1024 ** 2).toFixed(0);
    console.log(
      `changes, ${name}, 2,000 edits in ${files} × ${lines} lines (${megabytes} MB): ${wall.toFixed(2)} s by the clock` +
        ` (target ${TARGET_SECONDS}${wall > TARGET_SECONDS ? ', MISSED' : ''}); ${(ours.cpu / peer.cpu).toFixed(1)}× parsing its transcript; ${ours.peakMb.toFixed(0)} MB`,
    );
  }
}
