// Twenty hosts of fifteen sessions, each behind a real sshd. The sessions are idle processes with Claude's files.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PING_MS } from '../../../extension/hosts/protocol';
import { Product } from '../../e2e/product';
import { commandLineIn } from '../../support/cli';
import { expect, test } from '../../support/fixtures';
import { installIn } from '../../support/installed';
import type { Machine } from '../../support/machine/machine';
import { Sshd, SshUser } from '../../support/machine/sshd';
import { claude, writeClaude } from '../../support/transcripts';
import { until } from '../../support/until';
import { gauged, percentile, report, reportStall } from './rig';

const [HOSTS, SESSIONS, CHANGES] = [20, 15, 60];
const ROUND_TRIP_MS = 40;
/** Past the minute for which a change keeps the rescans quick, and the two for which an alert is news. */
const SETTLE_MS = 125_000;
const IDLE_MS = 60_000;

async function startHost(name: string, machine: Machine, user: SshUser) {
  const home = path.join(machine.root, name);
  const config = path.join(home, '.claude');
  mkdirSync(path.join(config, 'sessions'), { recursive: true });
  const sessions = Array.from({ length: SESSIONS }, (_, index) => {
    const [sessionId, { pid }, startedAt] = [randomUUID(), machine.spawn('sleep', ['3600']), Date.now()];
    writeClaude(config, sessionId, [claude.user(`Task ${index} of ${name}`), claude.reply('Done.')]);
    const register = (status: string) => {
      const record = { pid, sessionId, cwd: home, startedAt, statusUpdatedAt: Date.now(), status };
      writeFileSync(path.join(config, 'sessions', `${pid}.json`), JSON.stringify(record));
    };
    register('idle');
    return { id: `${sessionId}@${name}`, register };
  });
  const sshd = await Sshd.start({ HOME: home, PATH: machine.env.PATH, LANG: 'C.UTF-8' });
  sshd.line.delayMs = ROUND_TRIP_MS / 2;
  user.know(name, sshd);
  await installIn(home);
  await commandLineIn(machine.home, machine.env).json('hosts', 'add', name);
  return { home, sshd, sessions };
}

test('twenty hosts', async ({ editor, machine }) => {
  const user = new SshUser(machine.home, machine.bin);
  const hosts: Awaited<ReturnType<typeof startHost>>[] = [];
  try {
    for (let index = 0; index < HOSTS; index++) hosts.push(await startHost(`host-${index}`, machine, user));
    const product = await Product.open(editor);
    const { window, dashboard } = product;
    await product.showTab('Sessions');
    await expect(dashboard.locator('.session:not([data-stale])')).toHaveCount(HOSTS * SESSIONS, {
      timeout: 180_000,
    });
    await dashboard.locator('.live').evaluate((list) => {
      // A row that rises far is made anew.
      const rowsIn = ({ type, target, addedNodes }: MutationRecord) =>
        type === 'attributes' ? [target] : [...addedNodes];
      new MutationObserver((all) => {
        const rows = all.flatMap(rowsIn).filter((row) => row instanceof HTMLLIElement);
        requestAnimationFrame(() =>
          rows.forEach((row) => row.setAttribute('data-shown-at', `${Date.now()}`)),
        );
      }).observe(list, { subtree: true, childList: true, attributeFilter: ['data-status'] });
    });

    await sleep(SETTLE_MS);
    const sum = (key: 'bytes' | 'packets') => hosts.reduce((all, { sshd }) => all + sshd.line[key], 0);
    const before = { bytes: sum('bytes'), packets: sum('packets') };
    const idle = await gauged(window, 'hosts-idle', () => sleep(IDLE_MS), { stalls: false });
    const pings = (HOSTS * idle.ms) / PING_MS;
    report(
      'Idle packets for each keep-alive, which is one each way',
      (sum('packets') - before.packets) / pings,
      '',
    );
    report('Idle bytes for each keep-alive', (sum('bytes') - before.bytes) / pings, '');
    report("Idle CPU of the extension host's thread", (100 * idle.threadMs) / idle.ms, '%');

    /** From the write on the host to the frame that shows it. */
    async function delaysOn(some: typeof hosts, round: number): Promise<number[]> {
      const delays: number[] = [];
      for (let change = 0; change < CHANGES / 2; change++) {
        const { id, register } =
          some[change % some.length].sessions[round * 2 + Math.floor(change / some.length)];
        for (const status of ['busy', 'idle']) {
          await sleep(300);
          const began = Date.now();
          register(status);
          // Looking takes the page's time, so it waits until the change has probably shown.
          await sleep(300);
          const shownAt = await until(status, async () => {
            const at = Number(await product.session(id).getAttribute('data-shown-at'));
            return at >= began && at;
          });
          delays.push(shownAt - began - ROUND_TRIP_MS);
        }
      }
      return delays;
    }

    let usual: number[];
    reportStall(
      'statuses of hosts',
      await gauged(window, 'hosts', async () => (usual = await delaysOn(hosts, 0))),
    );
    report('A status beyond the round trip, median', percentile(usual, 0.5), ' ms', 150);
    report('A status beyond the round trip, 95th percentile', percentile(usual, 0.95), ' ms', 150);

    const [hung, ...others] = hosts;
    hung.sshd.line.stall();
    const beside = await delaysOn(others, 1);
    await expect(dashboard.locator('.session[data-stale]')).toHaveCount(SESSIONS);
    report('Beside a hung host, median', percentile(beside, 0.5), ' ms', 150);
    report('Beside a hung host, to the usual', percentile(beside, 0.5) / percentile(usual, 0.5), '×');
  } finally {
    for (const { sshd, home } of hosts) await sshd.dispose(home);
  }
});
