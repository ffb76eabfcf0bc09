// Hosts behind a real sshd, as they go wrong.
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROTOCOL } from '../../extension/hosts/protocol';
import { askToRun, doubtsIn, hostRowShows, openHostScene, repliesIn } from '../integration/actions/hostScene';
import { answering, eventually, lastToast, writePast } from '../integration/actions/scene';
import { CLI } from '../support/cli';
import { TestTerminal } from '../support/holder/terminal';
import { NearHome } from '../support/hosts';
import { installIn } from '../support/installed';
import { Machine } from '../support/machine/machine';
import { killTrees, runningProcesses } from '../support/machine/processes';
import { Sshd } from '../support/machine/sshd';
import { claude } from '../support/transcripts';
import { until } from '../support/until';

const problemOf = async (home: NearHome, host: string): Promise<string> => {
  const { code, stdout } = await home.cli.run('hosts', 'add', host, '--json');
  expect(code).toBe(1);
  return JSON.parse(stdout)[0].problem;
};

/** Puts a script in the place of our command. */
function standIn({ folder }: { folder: string }, script: string): void {
  mkdirSync(join(folder, '.local', 'bin'), { recursive: true });
  writeFileSync(join(folder, '.local', 'bin', 'ai-workspace'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

const greeting = (protocol = PROTOCOL) =>
  `echo 'AI-WORKSPACE ${JSON.stringify({ protocol, version: '9.0.0', identity: 'x', zone: 'UTC', now: Date.now() })}'`;

describe('hosts', { timeout: 120_000 }, () => {
  test('an unknown key, a changed key and a password are said at once, and never asked for', async () => {
    const home = new NearHome();
    await home.farHome('new', { knowsKey: false });
    expect(await problemOf(home, 'new')).toContain('A host key is not known yet');

    const changed = await home.farHome('changed', { knowsKey: false });
    const strict = await Sshd.start(changed.env, { settings: ['PasswordAuthentication yes'] });
    onTestFinished(() => strict.dispose(changed.folder));
    appendFileSync(
      join(home.ssh.folder, 'known_hosts'),
      `[127.0.0.1]:${changed.sshd.port} ${strict.hostKey}`,
    );
    expect(await problemOf(home, 'changed')).toContain('The key of changed has changed');

    home.ssh.know('strict', strict, { isLetIn: false });
    expect(await problemOf(home, 'strict')).toContain('no password is asked for');
  });

  test('a jump host is used, and one that would ask at the terminal does not', async () => {
    const home = new NearHome();
    const gate = await home.farHome('gate', { hasCommand: false });
    await home.farHome('inner', { settings: ['ProxyJump gate'] });
    expect(await home.cli.json('hosts', 'add', 'inner')).toMatchObject([{ reachable: true }]);
    expect(gate.line.connections).toBe(1);

    await home.farHome('new-gate', { knowsKey: false, hasCommand: false });
    await home.farHome('behind', { settings: ['ProxyJump new-gate'] });
    const terminal = new TestTerminal(process.execPath, [CLI, 'hosts', 'add', 'behind'], {
      cwd: home.shop,
      env: home.env,
    });
    onTestFinished(() => killTrees([terminal.pty.pid]));
    await terminal.shows('A host key is not known yet');
  });

  test("the user's forwards and commands for a host are not run", async () => {
    const home = new NearHome();
    const marker = join(home.folder, 'ran');
    const settings = [
      'PermitLocalCommand yes',
      `LocalCommand touch ${marker}`,
      'RemoteCommand tmux attach',
      'RequestTTY force',
    ];
    await home.farHome('build', {
      settings: [...settings, `LocalForward ${home.folder}/forward ${home.folder}/nothing`],
    });
    expect(await home.cli.json('hosts', 'add', 'build')).toMatchObject([{ reachable: true }]);
    expect([existsSync(marker), existsSync(join(home.folder, 'forward'))]).toEqual([false, false]);
  });

  test.each(['/bin/bash', '/usr/bin/zsh', '/usr/bin/fish'])(
    'under %s, a Node that only an rc file names gets the copy, and what the rc file prints is passed over',
    async (shell) => {
      const home = new NearHome();
      const tools = join(home.folder, 'tools');
      mkdirSync(tools);
      for (const name of ['sh', 'env', 'sed', 'id']) symlinkSync(`/bin/${name}`, join(tools, name));
      const far = await home.farHome('build', {
        hasCommand: false,
        loginShell: shell,
        env: { PATH: tools, SHELL: '/bin/false' },
      });
      expect(await problemOf(home, 'build')).toBe('build has no Node. Install Node 20.15 or later there.');

      const other = await home.farHome('other', {
        hasCommand: false,
        loginShell: shell,
        env: { PATH: tools, SHELL: shell },
      });
      const bin = join(other.folder, 'bin');
      symlinkSync(process.execPath, join(bin, 'node'));
      for (const name of ['.profile', '.zshrc'])
        writeFileSync(join(other.folder, name), `PATH=${bin}:$PATH\n`);
      writeFileSync(join(other.folder, '.zshenv'), 'printf Welcome\n');
      mkdirSync(join(other.folder, '.config', 'fish'), { recursive: true });
      writeFileSync(
        join(other.folder, '.config', 'fish', 'config.fish'),
        `printf Welcome\nstatus is-interactive; and set -x PATH ${bin} $PATH\n`,
      );
      expect(await problemOf(home, 'other')).toBe('other does not have the ai-workspace command.');
      expect(await home.cli.json('hosts', 'add', 'other', '--copy')).toEqual([
        { host: 'other', reachable: true, version: expect.any(String) },
      ]);
      expect(existsSync(join(far.folder, '.local', 'bin'))).toBe(false);
    },
  );

  test('a host without sh, as Windows is, is asked for the command by its name', async () => {
    const home = new NearHome();
    const far = await home.farHome('windows', { env: { PATH: join(home.folder, 'far-path') } });
    symlinkSync(join(far.folder, '.local', 'bin'), join(home.folder, 'far-path'));
    expect(await home.cli.json('hosts', 'add', 'windows')).toMatchObject([{ reachable: true }]);
  });

  test('versions that differ say which side to update, and a copy mends an older one', async () => {
    const home = new NearHome();
    const far = await home.farHome('build', { hasCommand: false });
    standIn(far, greeting(PROTOCOL + 1));
    expect(await problemOf(home, 'build')).toBe(
      'build has a newer AI Workspace. Update it on this machine. Its version is 9.0.0.',
    );
    standIn(far, `# Written by AI Workspace\necho "error: unknown command 'serve'" >&2; exit 2`);
    expect(await problemOf(home, 'build')).toBe('build has an older AI Workspace. Update it there.');
    expect(await home.cli.json('hosts', 'add', 'build', '--copy')).toMatchObject([{ reachable: true }]);
  });

  test('a host that talks nonsense, or without end, is dropped and hides no other', async () => {
    const { home, window, session } = await openHostScene();
    standIn(
      await home.farHome('nonsense', { hasCommand: false }),
      `${greeting()}; echo '{"type":"run"}'; exec sleep 100`,
    );
    standIn(await home.farHome('endless', { hasCommand: false }), `${greeting()}; yes | tr -d '\\n'`);
    for (const name of ['nonsense', 'endless']) await home.cli.json('hosts', 'add', name);
    await eventually(() =>
      expect(window.dashboard.hostTroubles.map(({ problem }) => problem)).toEqual([
        expect.stringContaining('nonsense has sent something that cannot be read.'),
        'endless has sent something that cannot be read. It is over the limit of 32 MB.',
      ]),
    );
    await hostRowShows(window, session, { staleSince: undefined });
  });

  test("a host's output stays text in the terminal here", async () => {
    const home = new NearHome();
    const value = { code: 7, stdout: 'a\u001b]52;c;aGk=\u0007b\n', stderr: '\u001b[2Jc\n' };
    const answer = JSON.stringify({ type: 'answer', id: 1, outcome: { value } });
    standIn(
      await home.farHome('build', { hasCommand: false }),
      `${greeting()}; read line; printf '%s\\n' '${answer}'; read line`,
    );
    await home.cli.json('hosts', 'add', 'build');
    expect(await home.cli.run('sessions', '--host', 'build')).toEqual({
      code: 1,
      stdout: 'a\ufffd]52;c;aGk=\ufffdb\n',
      stderr: 'ai-workspace: build: \ufffd[2Jc\n',
    });
  });

  test('two names for one machine list its agents once', async () => {
    const { home, far, window } = await openHostScene();
    home.ssh.know('alias', far.sshd);
    await answering(window, 'manageHosts', {}, 'alias');
    expect(lastToast(window)).toBe('alias is the same machine as build.');
    await eventually(() =>
      expect([window.dashboard.sessions.length, window.dashboard.hostTroubles]).toEqual([1, []]),
    );
  });

  test('two windows tell of a wait once, also across a drop', async () => {
    const { window, open, api, session, line } = await openHostScene({ alerts: true });
    const second = await open();
    await hostRowShows(second, session, { staleSince: undefined });
    const told = () =>
      [window, second].flatMap(({ ui }) => ui.toasts.filter(({ message }) => message.includes('waiting')));
    await askToRun(window, api, 'make clean');
    await until('the alert', () => told().length > 0);
    line.cut();
    await hostRowShows(window, session, { staleSince: expect.any(Number) });
    line.mend();
    api.write(claude.reply('Clean.'));
    await hostRowShows(window, session, { staleSince: undefined, status: 'waiting' });
    api.register({ status: 'idle' });
    await until('the next alert', () =>
      [window, second].some(({ ui }) => ui.toasts.some(({ message }) => message.endsWith('Clean.'))),
    );
    expect(told().map(({ message }) => message)).toEqual([
      expect.stringContaining('api · shop on build is waiting for you.'),
    ]);
  });

  test('windows share one connection, and another takes it over when its window closes', async () => {
    const { window, open, farWindow, api, session, line } = await openHostScene();
    const before = line.connections;
    const [second, third] = [await open(), await open()];
    for (const each of [second, third])
      await hostRowShows(each, session, { status: 'idle', staleSince: undefined });
    second.sidebar.send({ type: 'select', session });
    await eventually(() => expect(second.dashboard.transcript.window.items).toHaveLength(2));
    await third.run('reply', { session, text: 'Add tests' });
    expect([await repliesIn(farWindow), line.connections]).toEqual([['Add tests'], before]);

    await window.shutDown();
    api.write(claude.reply('More.'));
    api.register({ status: 'busy' });
    for (const each of [second, third])
      await hostRowShows(each, session, { status: 'working', staleSince: undefined });
    await eventually(() => expect(second.dashboard.transcript.window.items).toHaveLength(3));
    expect([line.connections, second.errors, third.errors]).toEqual([before + 1, [], []]);
  });

  test('a silent line is found out, and the fate of an answer in it is told when the host is back', async () => {
    const { window, api, session, line, ui } = await openHostScene();
    const { request } = await askToRun(window, api, 'make clean');
    line.stall();
    await expect(window.run('answerPrompt', { request, decision: { kind: 'allow' } })).rejects.toThrow(
      'Your answer to "api" may not have arrived',
    );
    await hostRowShows(window, session, { staleSince: expect.any(Number) });
    line.cut();
    const next = await window.reload();
    line.mend();
    await until('the verdict', () => lastToast(next), 60_000);
    expect([lastToast(next), ui.toasts, doubtsIn(next)]).toEqual([
      'Your answer to "api" has had no effect on build. The connection dropped before it arrived.',
      [],
      [],
    ]);
    await eventually(() => expect(next.dashboard.needs[0].prompts[0].request).toBe(request));
  });

  test('an idle line that goes silent makes the rows stale, and our command there ends', async () => {
    const { window, far, session, line } = await openHostScene();
    line.stall();
    await until(
      'stale rows',
      () => window.dashboard.sessions.find(({ id }) => id === session).staleSince,
      40_000,
    );
    await until('its end', async () => (await far.sshd.servingPids(far.folder)).length === 0, 70_000);
  });

  test("a day's usage is that of this machine's day, and a conversation that both have counts once", async () => {
    const { home, far, window, api } = await openHostScene({ env: { TZ: 'Pacific/Kiritimati' } });
    api.write(
      claude.reply('Done.', { id: 'm1', model: 'opus', usage: { input_tokens: 70, output_tokens: 5 } }),
    );
    const today = new Date().toLocaleDateString('sv');
    window.sidebar.send({ type: 'showUsage', view: { days: 7, by: 'day' } });
    await eventually(() =>
      expect(window.dashboard.usage.report.rows).toMatchObject([{ key: today, input: 70 }]),
    );
    writeFileSync(
      writePast(home, 'A copy', far.shop).file.replace(/[^/]+$/, `${api.id}.jsonl`),
      readFileSync(api.transcript),
    );
    window.sidebar.send({ type: 'showUsage', view: { days: 7, by: 'session' } });
    await eventually(() =>
      expect(window.dashboard.usage).toMatchObject({
        report: { rows: [{ key: api.id }], total: { input: 70 } },
      }),
    );
  });

  test('send --host across a drop is sent once', async () => {
    const { home, farWindow, api, line } = await openHostScene();
    const sending = home.cli.run('send', 'api', 'Add tests', '--host', 'build', '--json');
    const message = await api.takeMessage();
    line.cut();
    line.mend();
    api.write(claude.user(message));
    const { code, stdout } = await sending;
    expect([code, JSON.parse(stdout), await repliesIn(farWindow)]).toEqual([
      0,
      { state: 'delivered', host: 'build' },
      ['Add tests'],
    ]);
  });

  test('a script drives real Claude on a host', async () => {
    const [home, far] = [new NearHome(), await Machine.create()];
    const sshd = await Sshd.start(far.env);
    onTestFinished(() => sshd.dispose(far.home).then(() => far.dispose()));
    home.ssh.know('build', sshd);
    await installIn(far.home);
    const shop = await far.addProject('shop', { branch: 'main' });
    expect(await home.cli.run('sessions', '--host', 'build')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not one of your hosts'),
    });
    await home.cli.json('hosts', 'add', 'build');
    const json = (...args: string[]) => home.cli.json('--host', 'BUILD', ...args);

    await json('new', 'claude', 'run touch made', '--cwd', '~/shop', '--name', 'api');
    expect(await json('wait', 'api')).toMatchObject({ status: 'waiting', host: 'build' });
    const [{ id }] = await json('needs');
    expect(await json('answer', id, 'allow')).toEqual({ answered: true, host: 'build' });
    expect([(await json('wait', 'api')).status, existsSync(join(shop, 'made'))]).toEqual(['idle', true]);
    expect((await json('usage', '--by', 'agent')).rows).toMatchObject([{ key: 'claude', host: 'build' }]);
    expect(await home.cli.json('sessions')).toEqual([]);

    const terminal = new TestTerminal(process.execPath, [CLI, 'attach', 'api', '--host', 'build'], {
      cwd: home.shop,
      env: home.env,
      rows: 40,
    });
    onTestFinished(() => killTrees([terminal.pty.pid]));
    await terminal.shows('touch made');
    sshd.line.cut();
    await until(
      'ssh to end',
      async () => !(await runningProcesses()).some(({ pid }) => pid === terminal.pty.pid),
    );
    sshd.line.mend();
    await json('send', 'api', 'still there');
    expect((await json('wait', 'api')).lastReply).toContain('still there');
    expect(await json('stop', 'api')).toMatchObject([{ state: 'stopped', host: 'build' }]);
  });
});
