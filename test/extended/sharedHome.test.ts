// The second machine is a real one as far as a program can tell: another host name and other pids, on the same home.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pathsOf } from '../../extension/holder/paths';
import { withLock } from '../../extension/system/lock';
import { scratchFolder } from '../support/builders';
import { CLI } from '../support/cli';
import { driven } from '../support/driven';
import { PROJECT_ROOT } from '../support/project';

vi.setConfig({ testTimeout: 300_000 });

const UNSHARE = ['--user', '--map-root-user', '--uts', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** All that it starts ends with it. */
function onOtherMachine(
  script: string,
  args: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  name = 'build-2',
) {
  const running = promisify(execFile)(
    'unshare',
    [...UNSHARE, 'sh', '-c', `hostname ${name}\n${script}`, 'sh', ...args],
    options,
  );
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return running;
}

test.each(['claude', 'codex', 'pi', 'opencode', 'copilot'])(
  'another machine leaves a held %s alone, with or without its peer',
  async (agent) => {
    const { machine, shop, start, json, talk, row } = await driven(agent);
    const there = async (...args: string[]) => {
      const { stdout, stderr } = await onOtherMachine('node "$@" || true', [CLI, '--json', ...args], {
        cwd: shop,
        env: machine.env,
      });
      return stdout + stderr;
    };
    await start('one');
    await json('wait', 'api');
    const [{ sessionId }, holders] = [await row(), await machine.held.holders()];

    expect(await there('open', 'shop')).toContain(`another machine, ${hostname()}`);
    expect(await there('send', 'api', 'from afar')).toContain(`another machine, ${hostname()}`);
    expect(await there('stop', 'api')).toContain('Stop it there');

    // As between two peers. The holder is held still, or it would start the next.
    process.kill(holders[0].process.pid, 'SIGSTOP');
    for (const pid of await machine.held.peers()) process.kill(pid, 'SIGKILL');
    await machine.run('sh', ['-c', 'rm .ai-workspace/windows/*.json']);
    try {
      expect(await there('open', 'shop')).toContain('kept alive on another machine');
      // Now only the agent's own record tells, as of one in tmux. Codex's locks name no machine.
      utimesSync(pathsOf(machine.held.dataFolder, holders[0].id).record, 1, 1);
      if (agent !== 'codex') expect(await there('open', 'shop')).toContain('or on another machine');
    } finally {
      process.kill(holders[0].process.pid, 'SIGCONT');
    }

    expect(
      readdirSync(join(machine.held.dataFolder, 'held')).filter((name) => name.endsWith('.json')),
    ).toEqual([`${holders[0].id}.json`]);
    expect(await talk('two')).toMatchObject({ status: 'idle' });
    expect(await row()).toMatchObject({ sessionId });
  },
);

test('a lock stays with a stalled holder on another machine, whose pid means nothing here', async () => {
  const file = join(scratchFolder(), 'file');
  // The highest pids are the least likely to be in use here.
  const script = `echo $(($(cat /proc/sys/kernel/pid_max) - 50)) > /proc/sys/kernel/ns_last_pid
    sleep 12 | "$@" &
    until [ -n "$(ls "${file}.lock" 2>/dev/null)" ]; do sleep 0.1; done
    kill -STOP $!; echo stalled >&2; sleep 9; kill -CONT $!; wait`;
  const args = [process.execPath, '--import', 'tsx', 'test/integration/system/lockUser.ts', file, 'hold'];
  const holder = onOtherMachine(script, args, { cwd: PROJECT_ROOT, env: { PATH: process.env.PATH } });
  expect(String(await once(holder.child.stderr, 'data'))).toBe('stalled\n');
  const waiting = withLock(file, async () => 'taken');
  expect(await Promise.race([waiting, delay(8000, 'still held')])).toBe('still held');
  expect(await waiting).toBe('taken');
  await holder;
});

test.each(['claude', 'pi'])(
  'a container that is rebuilt under a new name resumes its %s at once',
  async (agent) => {
    const { machine, shop } = await driven(agent);
    const inContainer = (name: string, script: string) =>
      onOtherMachine(
        `aw() { node "${CLI}" --json "$@"; }\n${script}`,
        [],
        { cwd: shop, env: machine.env },
        name,
      );
    const first = inContainer(
      'box-1',
      `aw new ${agent} one --workspace shop --name api >&2; aw wait api >&2; echo started; sleep 300`,
    );
    first.catch(() => undefined);
    await once(first.child.stdout, 'data');
    const beside = await inContainer('box-2', 'aw open shop || true');
    expect(beside.stdout).toContain('another machine, box-1');

    // Or the next container might be given the number of its pid namespace.
    const pidSpace = await open(`/proc/${first.child.pid}/ns/pid_for_children`);
    onTestFinished(() => pidSpace.close());
    first.child.kill('SIGKILL');
    await once(first.child, 'close');
    const { stdout } = await inContainer('box-3', 'aw open shop || true');
    expect(stdout).toMatch(/"state": ?"started"/);
  },
);

test('a lock that was held when its container stopped is free in the next', async () => {
  const file = join(scratchFolder(), 'file');
  const args = [process.execPath, '--import', 'tsx', 'test/integration/system/lockUser.ts', file, 'hold'];
  const options = { cwd: PROJECT_ROOT, env: { PATH: process.env.PATH } };
  // The first stays, or the second might be given the number of its pid namespace.
  const script = `sleep 300 | "$@" >/dev/null &
    until [ -n "$(ls "${file}.lock" 2>/dev/null)" ]; do sleep 0.1; done
    kill -KILL $!; sleep 0.1; echo killed; sleep 300`;
  const first = onOtherMachine(script, args, options);
  first.catch(() => undefined);
  await once(first.child.stdout, 'data');
  expect((await onOtherMachine('"$@" </dev/null', args, options)).stdout).toBe('ready\n');
});
