import { connect } from 'node:net';
import { describe } from 'vitest';
import { messageFrame } from '../../../extension/holder/frames';
import { pathsOf } from '../../../extension/holder/paths';
import type { Keeper, Parting, Terms } from '../../../extension/holder/port';
import { isAlive } from '../../../extension/system/processes';
import { AGENT, processes } from '../../support/holder/rig';
import { until } from '../../support/until';
import { test } from './rigged';

const terms = (rank: Terms['rank'], more: Partial<Terms> = {}): Terms => ({
  rank,
  stays: true,
  watches: false,
  ...more,
});
const partingOf = (keeper?: Keeper) => new Promise<Parting>((resolve) => keeper?.onDidPart(resolve));

describe.concurrent('a keeper', () => {
  test('gives way only to a higher rank, and hears of the exit', async ({ rig, expect }) => {
    const { holder, agent } = await rig.startUnseen({ TERM: 'dumb' });
    expect(agent.start).toMatchObject({ size: [120, 40], cwd: rig.home, env: { TERM: 'xterm-256color' } });
    expect([(await rig.read()).living, holder.startedUnseen]).toEqual([[holder], true]);
    const keep = (rank: Terms['rank']) => rig.holders.keep(holder.id, terms(rank));

    const background = await keep('background');
    const window = await keep('window');
    expect(await partingOf(background)).toEqual({ why: 'displaced' });
    expect([await keep('window'), await keep('background')]).toEqual([undefined, undefined]);
    window?.dispose();
    const last = await until('the place to be free', () => keep('background'));

    await agent.do('exit', 5);
    expect(await partingOf(last)).toEqual({ why: 'exited', code: 5 });
    expect((await rig.read()).ended).toMatchObject([{ id: holder.id, exit: { code: 5, wasStopped: false } }]);
    expect(await keep('tab')).toBeUndefined();
    await expect(rig.holders.attachCommand(holder.id)).rejects.toThrow('no longer running');
    await rig.holders.forget(holder.id);
    expect(await rig.read()).toEqual({ living: [], ended: [] });
  });

  test('watches from the title and the screen on, and hears of a killed holder', async ({ rig, expect }) => {
    const { holder, agent } = await rig.startUnseen();
    await agent.do('print', '\x1b]0;Title\x07gone\rearly\x1b[5n');
    await agent.receives('\x1b[0n');
    const keeper = await rig.holders.keep(holder.id, terms('window', { watches: true }));
    let printed = '';
    keeper?.onDidPrint((text) => (printed += text));
    await until('the screen', () => printed.includes('early'));
    await agent.do('printBytes', [0xe6, 0x97]);
    await agent.do('printBytes', [0xa5]);
    await until('the rest', () => printed.endsWith('日'));
    expect([printed.startsWith('\x1b]0;Title\x07'), printed.includes('gone')]).toEqual([true, false]);

    process.kill(holder.process.pid, 'SIGKILL');
    expect(await partingOf(keeper)).toEqual({ why: 'lost' });
    expect((await rig.read()).living).toEqual([]);
  });

  test('that lags does not slow the agent, and then gets a fresh screen', async ({ rig, shared, expect }) => {
    const { holder, agent } = await rig.startUnseen();
    const socket = connect(pathsOf(shared.data, holder.id).socket);
    const unknown = [Buffer.from([9, 0, 0, 0, 1, 0]), messageFrame({ type: 'of a later build' } as never)];
    socket.write(
      Buffer.concat([...unknown, messageFrame({ type: 'keep', terms: terms('tab', { watches: true }) })]),
    );
    await new Promise((resolve) => socket.once('readable', resolve));
    await agent.do('flood', { lines: 30_000 });
    await agent.do('print', '\x1b]0;Done\x07\x1b[5n');
    await agent.receives('\x1b[0n');

    let received = '';
    socket.on('data', (chunk) => (received += String(chunk)));
    await until('a fresh screen', () => /Done[^]*29999/.test(received));
    expect(received.length).toBeLessThan(1_000_000);
    socket.destroy();
  });

  test('can have the agent end with its terminal, though not with a takeover', async ({ rig, expect }) => {
    const { holder, agent } = await rig.launch();
    const keeper = await rig.holders.keep(holder.id, terms('tab'));
    keeper?.setTerms(terms('tab', { stays: false }));
    keeper?.dispose();
    const second = await rig.attach();
    await agent.do('print', 'still here');
    await second.shows('still here');

    second.pty.kill('SIGHUP');
    expect((await rig.ended()).exit).toMatchObject({ code: 129, wasStopped: false });
  });

  test('for a tab gives the keyboard modes back to a terminal that a reload has reset', async ({ rig }) => {
    const { terminal, holder, agent } = await rig.launch();
    await agent.do('print', '\x1b[>7uready');
    await terminal.shows('ready');
    terminal.xterm.write('\x1bc');
    await until('the reset', () => terminal.keyboardFlags === 0);

    const keeper = await rig.holders.keep(holder.id, terms('tab'));
    await until('the modes', () => terminal.keyboardFlags === 7);
    keeper?.dispose();
  });
});

describe.concurrent('stopping', () => {
  test('ends a suspended agent, and its client has the code after fg', async ({ rig, expect }) => {
    const { terminal, holder, agent } = await rig.launch();
    process.kill(agent.start.pid, 'SIGTSTP');
    await terminal.shows('[148]$');

    await rig.holders.stop(holder.id);
    expect([await isAlive(processes, holder.process), await processes.find(agent.start.pid)]).toEqual([
      false,
      undefined,
    ]);
    terminal.type('fg\r');
    await terminal.shows('[129]$');
  });

  test('kills an agent that ignores the hang-up', async ({ rig, expect }) => {
    const { holder, agent } = await rig.startUnseen();
    await agent.do('ignore', 'SIGHUP');
    const stopped = rig.holders.stop(holder.id);
    await rig.holder(({ stopping }) => stopping);
    await stopped;
    expect((await rig.read()).ended).toMatchObject([{ exit: { code: 137, wasStopped: true } }]);
    expect(await processes.find(agent.start.pid)).toBeUndefined();
  });
});

test.concurrent(
  'an unseen start refuses a missing folder, and a missing program exits with 127',
  async ({ rig, expect }) => {
    const start = { ...AGENT, terminalId: rig.terminalId, cwd: rig.home, env: rig.env };
    await expect(rig.holders.start({ ...start, cwd: `${rig.home}/gone` })).rejects.toThrow(
      'There is no folder',
    );
    await rig.holders.start({ ...start, executable: 'no-such-agent' });
    expect((await rig.ended()).exit?.code).toBe(127);
  },
);
