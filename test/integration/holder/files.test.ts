import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { mkdir, readlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe } from 'vitest';
import { openHolders } from '../../../extension/holder';
import { pathsOf } from '../../../extension/holder/paths';
import { copyBuild } from '../../../extension/system/bundle/copy';
import { ancestorsOf } from '../../../extension/system/processes';
import { holdersIn, processes } from '../../support/holder/rig';
import { killTrees, untilEnded } from '../../support/machine/processes';
import { until } from '../../support/until';
import { test } from './rigged';

const recordOf = (data: string, id: string) => JSON.parse(readFileSync(pathsOf(data, id).record, 'utf8'));

describe.concurrent('a holder', () => {
  test('with no keeper starts one background peer, which does not keep its agent alive', async ({
    own,
    expect,
  }) => {
    const log = join(own.home, 'peers');
    const script = 'echo "$$ $GIVEN ${HOME-none} $0" >> "$LOG"; exec /bin/sleep 60';
    const env = { GIVEN: "it's", LOG: log };
    await own.holders.setBackgroundPeer({ executable: '/bin/sh', args: ['-c', script, 'a b'], env });
    const held = await Promise.all([own.startUnseen(), own.startUnseen(), own.startUnseen()]);
    await until('the peer', () => readFileSync(log, 'utf8'));
    const peer = Number.parseInt(readFileSync(log, 'utf8'));
    try {
      // By then each has had its turn.
      await until('the last turn', () => held.every(({ holder }) => Date.now() > holder.since + 5700));
      expect(readFileSync(log, 'utf8')).toBe(`${peer} it's none a b\n`);
      const above = await ancestorsOf(processes, peer);
      expect(held.filter(({ holder }) => above.includes(holder.process.pid))).toEqual([]);

      for (const { holder } of held) process.kill(holder.process.pid, 'SIGKILL');
      await untilEnded(held.map(({ agent }) => agent.start.pid));
    } finally {
      await killTrees([peer]);
    }
  });

  test('keeps its files private, puts them back, and keeps its build', async ({ own, expect }) => {
    const { holder, agent } = await own.startUnseen({ SSH_AUTH_SOCK: '/ssh' });
    const { record, socket, links } = pathsOf(own.data, holder.id);
    const modes = () =>
      [record, socket, links, dirname(record), dirname(socket)].map((path) => statSync(path).mode & 0o777);
    expect(modes()).toEqual([0o600, 0o600, 0o700, 0o700, 0o700]);
    for (const round of ['first', 'second']) {
      for (const path of [record, socket]) rmSync(dirname(path), { recursive: true, maxRetries: 3 });
      await until(`the ${round} repair`, () => [record, socket, links].every(existsSync));
    }
    expect([modes(), await readlink(agent.start.env.SSH_AUTH_SOCK)]).toEqual([
      [0o600, 0o600, 0o700, 0o700, 0o700],
      '/ssh',
    ]);

    const { build } = recordOf(own.data, holder.id);
    const update = join(own.home, 'update');
    await mkdir(update);
    await writeFile(join(update, 'cli.cjs'), '');
    const prune = async () => (await utimes(build, 1000, 1000), copyBuild(update, join(own.data, 'bin')));
    await prune();
    const { executable } = await holdersIn(own.data, update).attachCommand(holder.id);
    expect(readFileSync(executable, 'utf8')).toContain(join(build, 'holder', 'client.cjs'));
    await own.holders.stop(holder.id);
    await prune();
    expect([existsSync(build), readdirSync(dirname(socket))]).toEqual([false, []]);
  });

  test('is seen to start and to be killed by a watch, and is judged by its record', async ({
    own,
    expect,
  }) => {
    const { holders, data } = own;
    let seen = await holders.read();
    const watch = holders.watch(() => void holders.read().then((now) => (seen = now)));
    const { holder } = await own.startUnseen();
    await until('the start', () => seen.living.length === 1);

    const record = recordOf(data, holder.id);
    const exit = { code: 0, at: 1, wasStopped: false };
    const reused = { ...record.process, start: record.process.start - 1 };
    const others = {
      '00000001': { host: 'another', boot: 'another' },
      '00000002': { boot: 'earlier', exit },
      '00000003': { process: reused },
      '00000004': { version: 2 },
      '00000005': { process: 'damaged' },
    };
    for (const [id, change] of Object.entries(others))
      await writeFile(pathsOf(data, id).record, JSON.stringify({ ...record, id, ...change }));
    await writeFile(pathsOf(data, '00000006').record, '{"vers');
    const ended = ['00000002', '00000003'].map((id) => ({ id, terminalId: own.terminalId }));
    expect(await holders.read()).toEqual({ living: [holder], ended });

    for (const id of [holder.id, ...Object.keys(others), '../held']) await holders.forget(id);
    const left = [holder.id, '00000001', '00000004', '00000005', '00000006'].map((id) => `${id}.json`);
    expect(readdirSync(join(data, 'held')).sort()).toEqual(left.sort());

    const blind = { ...processes, find: () => Promise.reject(new Error('no table')) };
    const parts = {
      dataFolder: data,
      bundleFolder: data,
      platform: process.platform,
      reportError: () => undefined,
    };
    await expect(openHolders({ ...parts, processes: blind }).read()).rejects.toThrow('no table');

    await until('the watch to settle', () => seen.ended.length === 0);
    process.kill(holder.process.pid, 'SIGKILL');
    await until('the death', () => seen.ended.length === 1);
    watch.dispose();
  });

  test('cannot run on Windows, or where the path of its socket would be cut', async ({ shared, expect }) => {
    const parts = {
      dataFolder: shared.data,
      bundleFolder: shared.data,
      processes,
      reportError: () => undefined,
    };
    const windows = openHolders({ ...parts, platform: 'win32' });
    expect(await windows.obstacle()).toContain('not available on Windows yet');
    expect(await windows.read()).toEqual({ living: [], ended: [] });
    expect(await openHolders({ ...parts, platform: 'freebsd' }).obstacle()).toContain(
      'not available on freebsd',
    );
    expect(await holdersIn(join(shared.data, 'é'.repeat(40))).obstacle()).toContain('too long for a socket');
    expect(await shared.holders.obstacle()).toBeUndefined();
  });
});
