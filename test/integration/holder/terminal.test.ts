import { readlink } from 'node:fs/promises';
import { describe } from 'vitest';
import { ancestorsOf } from '../../../extension/system/processes';
import { AGENT, processes } from '../../support/holder/rig';
import { STAND_IN_AGENT } from '../../support/holder/standIn';
import { untilEnded } from '../../support/machine/processes';
import { until } from '../../support/until';
import { test } from './rigged';

const FULL_SCREEN = '\x1b[>1u\x1b[?1049h\x1b[>5u\x1b[?1002h\x1b[?1006h\x1b[?2004h\x1b[?1004h\x1b[?25l';

describe.concurrent('a held agent', () => {
  test('gets the arguments, folder, size and variables of its shell, and gives back its exit code', async ({
    rig,
    expect,
  }) => {
    const inherited = { NODE_OPTIONS: '--no-warnings', 'odd.name': 'a "b"' };
    const command = {
      ...AGENT,
      executable: process.execPath,
      args: [STAND_IN_AGENT, "it's $HOME", ''],
      env: { OWN: 'a b' },
    };
    const { terminal, agent, holder } = await rig.launch({ env: inherited }, command);

    expect(agent.start).toMatchObject({ args: command.args.slice(1), cwd: rig.home, size: [100, 24] });
    const { PS1, PWD, SHLVL, TERM, _, ...env } = agent.start.env;
    expect(env).toEqual({
      ...rig.env,
      OWN: 'a b',
      ...inherited,
      AI_WORKSPACE_HOLDER: holder.id,
    });
    expect(await ancestorsOf(processes, agent.start.pid)).toContain(holder.process.pid);
    expect((await processes.find(holder.clientPid!))?.parentPid).toBe(terminal.pty.pid);
    expect(await processes.workingFolder(holder.process.pid)).toBe('/');

    await agent.do('exit', 148);
    await terminal.shows('[148]$');
    expect(await rig.read()).toEqual({ living: [], ended: [] });
  });

  test('outlives its terminal, and comes back with its screen and modes', async ({ rig, expect }) => {
    const { terminal, agent } = await rig.launch();
    await agent.do('print', `history\n${FULL_SCREEN}\x1b[>4;2m\x1b[5 q\x1b]0;Busy\x07\x1b[Hbefore 日本語\n`);
    await terminal.shows('before');
    await rig.crash(terminal);
    await agent.do('print', '\x1b[2;20r\x1b[3;1Hmeanwhile \x1b[3');

    const again = await rig.attach();
    await again.shows('meanwhile');
    await agent.do('print', '1mred');
    await again.shows('red');

    expect(again.text).toBe('before 日本語\n\nmeanwhile red');
    expect(again).toMatchObject({ title: 'Busy', keyboardFlags: 5, mouseEncoding: 'SGR' });
    expect(again.xterm.modes).toMatchObject({
      ...{ mouseTrackingMode: 'drag', bracketedPasteMode: true, sendFocusMode: true, showCursor: false },
    });
    expect(again.output).toContain('\x1b[>4;2m');
    expect(again.output).toContain('\x1b[5 q');
    await agent.do('print', '\x1b[<u\x1b[?1049l');
    await again.shows('history');
    expect([again.keyboardFlags, rig.standIns.all.length]).toEqual([1, 1]);
  });

  test('has its queries answered once: by the terminal, or else by the holder', async ({ rig, expect }) => {
    const { terminal, agent } = await rig.launch();
    const light = '\x1b]11;rgb:ffff/ffff/ffff\x1b\\';
    await agent.do('echo', false);
    await agent.do('print', '\x1b[?uasked');
    await terminal.shows('asked');
    terminal.type(light);
    await agent.receives(light);
    await rig.crash(terminal);
    await agent.do('print', '\x1b]7501;?\x1b\\\x1b]11;?\x07\x1b[?u\x1b[5n');
    await agent.receives('\x1b[0n');

    const again = await rig.attach();
    await again.shows('asked');
    again.type('end');
    await agent.receives('end');
    expect(agent.input).toBe(`\x1b[?0u${light}${light}\x1b[?0u\x1b[0nend`);
    expect(again.output).not.toContain('7501');
  });

  test('repaints at a new size before it is shown, and follows later resizes and sockets', async ({
    rig,
    expect,
  }) => {
    const { terminal, agent } = await rig.launch({ env: { SSH_AUTH_SOCK: '/old/ssh' } });
    await agent.do('repaint', '\x1b[2J\x1b[Hsize ');
    await agent.do('print', '\x1b[?1049hstale');
    expect(await readlink(agent.start.env.SSH_AUTH_SOCK)).toBe('/old/ssh');
    await rig.crash(terminal);

    const again = await rig.attach({ cols: 70, rows: 20, env: { SSH_AUTH_SOCK: '/new/ssh' } });
    await again.shows('size 70x20');
    expect(await readlink(agent.start.env.SSH_AUTH_SOCK)).toBe('/new/ssh');
    again.resize(130, 30);
    await again.shows('size 130x30');
  });

  test('gets keys and a long paste as they were sent, and Ctrl+C as its mode has it', async ({
    rig,
    expect,
  }) => {
    const { terminal, agent } = await rig.launch();
    const input = `\x1b[13;2u\x03\x1a\x1c\x13\r\x1b[200~${'dòng một\r'.repeat(20_000)}\x1b[201~`;
    await agent.do('echo', false);
    terminal.type(input);
    await agent.receives('\x1b[201~');
    expect(agent.input === input).toBe(true);

    await agent.do('raw', false);
    terminal.type('\x03');
    await terminal.shows('[130]$');
  });

  test('stops at Ctrl+Z until fg, and goes on when its terminal goes', async ({ rig, expect }) => {
    const { terminal, agent } = await rig.launch();
    await agent.do('repaint', 'size ');
    await agent.do('raw', false);
    terminal.type('\x1a');
    await terminal.shows('[148]$');
    expect([agent.continued, terminal.text.match(/Stopped/g)?.length]).toEqual([0, 1]);

    terminal.resize(90, 30);
    terminal.type('fg\r');
    await terminal.shows('size 90x30');
    terminal.type('again\r');
    await agent.receives('again');

    terminal.type('\x1a');
    await terminal.shows(/Stopped[^]*Stopped/);
    await rig.crash(terminal);
    await until('the agent to go on', () => agent.continued === 2);
    process.kill(agent.start.pid, 'SIGTSTP');
    await until('the agent to go on unseen', () => agent.continued === 3);
    await agent.do('exit', 7);
    expect((await rig.ended()).exit).toEqual({ code: 7, at: expect.any(Number), wasStopped: false });
  });

  test('moves to a new terminal, which Ctrl+\\ leaves again', async ({ rig, expect }) => {
    const { terminal, agent } = await rig.launch();
    await agent.do('print', `${FULL_SCREEN}drawn`);
    await terminal.shows('drawn');

    const second = await rig.attach({ detachKey: true });
    await second.shows('drawn');
    await terminal.shows('now shown in another terminal.\n[0]$');
    expect(terminal).toMatchObject({ keyboardFlags: 0, mouseEncoding: 'DEFAULT' });
    expect(terminal.xterm.modes).toMatchObject({ mouseTrackingMode: 'none', showCursor: true });

    second.type('last\x1b[92;5u');
    await second.shows('Detached.\n[0]$');
    await rig.holder(({ clientPid }) => clientPid === undefined);
    await agent.receives('last');
    expect(agent.input).not.toContain('92');
  });

  test('ends with a killed holder, whose client resets the terminal', async ({ rig, expect }) => {
    const { terminal, agent, holder } = await rig.launch();
    await agent.do('print', `${FULL_SCREEN}drawn`);
    await terminal.shows('drawn');
    process.kill(holder.process.pid, 'SIGKILL');

    await terminal.shows('its holder was killed.\n[1]$');
    await untilEnded([agent.start.pid]);
    expect([terminal.xterm.buffer.active.type, terminal.keyboardFlags]).toEqual(['normal', 0]);
    expect(await rig.ended()).toEqual({ id: holder.id, terminalId: rig.terminalId });
  });

  test('loses nothing of a flood that ends in an exit, and waits for a terminal that lags', async ({
    rig,
    expect,
  }) => {
    const lines = 20_000;
    const { terminal, agent } = await rig.launch({ draws: false });
    terminal.pty.pause();
    const flooded = agent.do('flood', { lines, exit: 3 }).then(() => 'flooded');
    const waited = new Promise((resolve) => setTimeout(resolve, 1000, 'waiting'));
    expect(await Promise.race([flooded, waited])).toBe('waiting');

    terminal.pty.resume();
    await until('the prompt', () => terminal.output.includes('[3]$'));
    const numbers = [...terminal.output.matchAll(/\[32m(\d+).\[0m é\.+\r\n/g)].map(([, number]) =>
      Number(number),
    );
    expect([numbers.length, numbers.every((number, index) => number === index)]).toEqual([lines, true]);
  });
});
