// A host while windows, tabs and the list change around it.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { transportTo } from '../../extension/hosts/transport';
import { doubtsIn, hostRowShows, openHostScene, repliesIn } from '../integration/actions/hostScene';
import { answering, eventually, lastToast, makeFolder, writePast } from '../integration/actions/scene';
import { CLI } from '../support/cli';
import { TestTerminal } from '../support/holder/terminal';
import { NearHome } from '../support/hosts';
import { killTrees, runningProcesses } from '../support/machine/processes';
import { claude } from '../support/transcripts';
import { until } from '../support/until';

type Scene = Awaited<ReturnType<typeof openHostScene>>;

/** Sends a reply that never leaves the line. `failure` is what its sender is told. */
async function replyIntoStall({ window, session, line }: Scene) {
  line.stall('up');
  const failure = window.run('reply', { session, text: 'Add tests' }).catch(String);
  await until('the reply in the line', () => line.isHolding && doubtsIn(window).length > 0);
  return { failure };
}

async function openTranscript({ window }: Scene, argument: object) {
  await window.run('openTranscript', argument);
  const tab = await until('the tab', () => window.frames.tabs.at(-1));
  tab.send({ type: 'ready' });
  await until('its items', () => tab.state.window?.items.length);
  return tab;
}

describe('a host in use', { timeout: 120_000 }, () => {
  test('a reload under a reply tells its fate at once, and a command in between leaves that to it', async () => {
    const scene = await openHostScene();
    const { home, window, line, open } = scene;
    await replyIntoStall(scene);
    await window.shutDown();
    expect(doubtsIn(window)).toMatchObject([{ awaitedUntil: 0 }]);
    line.cut();
    line.mend();
    expect(await home.cli.run('workspaces', '--host', 'build')).toMatchObject({ code: 0, stderr: '' });

    const next = await open();
    expect(await until('the verdict', () => lastToast(next))).toContain('has had no effect on build.');
    await next.ui.press('Copy Text');
    expect(next.ui.clipboard).toBe('Add tests');
  });

  test("a borrower's reply takes effect once though the lender goes under it", async () => {
    const { window, open, farWindow, session, line } = await openHostScene();
    const second = await open();
    await hostRowShows(second, session, { status: 'idle', staleSince: undefined });
    line.stall('down');
    const replying = second.run('reply', { session, text: 'Add tests' });
    await until('the reply there', async () => (await repliesIn(farWindow)).length > 0);
    await window.shutDown();
    line.mend();
    await replying;
    expect([await repliesIn(farWindow), doubtsIn(second)]).toEqual([['Add tests'], []]);
  });

  test('a page that comes back under a reply hears that it is on its way', async () => {
    const { window, session, line } = await openHostScene();
    line.stall('up');
    window.sidebar.send({ type: 'reply', id: 'r1', session, text: 'Add tests' });
    await until('the reply in the line', () => line.isHolding && doubtsIn(window).length > 0);
    window.sidebar.send({ type: 'ready' });
    await eventually(() => expect(window.dashboard.replied).toEqual({ r1: 'sending' }));
    line.mend();
    await eventually(() => expect(window.dashboard.replied).toEqual({ r1: 'taken' }));
  });

  test('removing a host gives back the text of a reply in doubt, and closes its transcript', async () => {
    const scene = await openHostScene();
    const { window, session, ui } = scene;
    const tab = await openTranscript(scene, { session });
    await replyIntoStall(scene);
    await answering(window, 'manageHosts', {}, 'build', 'Remove');
    expect(lastToast(window)).toContain('may not have arrived on build, which is no longer in your list.');
    await ui.press('Copy Text');
    await eventually(() =>
      expect([ui.clipboard, doubtsIn(window), tab.closed]).toEqual(['Add tests', [], true]),
    );
  });

  test('of two names for one machine the first lists its agents, and the second once that is removed', async () => {
    const { home, far, window, api, session } = await openHostScene();
    await window.shutDown();
    home.ssh.know('alias', far.sshd);
    await home.cli.json('hosts', 'add', 'alias');
    // The second name is the faster.
    const config = join(home.ssh.folder, 'config');
    const whole = readFileSync(config, 'utf8');
    writeFileSync(config, whole.replace('Host build\n', 'Host build\nProxyCommand false\n'));
    const next = await home.openWindow();
    await hostRowShows(next, `${api.id}@alias`, { staleSince: undefined });
    writeFileSync(config, whole);
    await next.run('retryHost', { host: 'build' });
    const listed = () => next.dashboard.sessions.map(({ id, staleSince }) => [id, staleSince]);
    await eventually(() => expect(listed()).toEqual([[session, undefined]]));

    await home.cli.json('hosts', 'remove', 'build');
    await eventually(() => expect(listed()).toEqual([[`${api.id}@alias`, undefined]]));
  });

  test('a copy from the command line, or from one window, reaches the other windows', async () => {
    const home = new NearHome();
    const windows = [await home.openWindow(), await home.openWindow()];
    const troubles = () =>
      windows.flatMap(({ dashboard }) => dashboard.hostTroubles.map((each) => each.takesCopy));
    for (const [host, copy] of [
      ['build', () => home.cli.json('hosts', 'add', 'build', '--copy')],
      ['test', () => answering(windows[0], 'copyToHost', { host: 'test' }, 'Copy')],
    ] as const) {
      await home.farHome(host, { hasCommand: false });
      await home.cli.run('hosts', 'add', host);
      await eventually(() => expect(troubles()).toEqual([true, true]));
      await copy();
      await eventually(() => expect(troubles()).toEqual([]));
    }
  });

  test('a tab keeps its place and its Find while it is hidden', async () => {
    const scene = await openHostScene();
    const { api, session } = scene;
    const tab = await openTranscript(scene, { session });
    tab.send({ type: 'find', text: 'Work' });
    await until('the match', () => tab.state.find?.state === 'done' && tab.state.window.jump.match);
    const { jump } = tab.state.window;
    for (const visible of [false, true]) {
      tab.visible = visible;
      tab.visibilityChanged.fire();
    }
    api.write(claude.reply('More.'));
    await eventually(() => expect(tab.state.window.items).toHaveLength(3));
    expect(tab.state).toMatchObject({ window: { jump }, find: { text: 'Work', count: 1 } });
  });

  test('New Agent keeps its choices over a visit to a host, and stays shut after a start in doubt', async () => {
    const { home, window, line, ui } = await openHostScene();
    const cwd = makeFolder(home, 'docs');
    const visit = [['Tidy', 'Host'], 'build', ['Tidy', 'Host'], 'This machine', undefined];
    await answering(window, 'newAgent', { cwd }, ...visit);
    expect(ui.asked.filter(({ kind }) => kind === 'compose').map(({ items }) => items[0].label)).toEqual([
      'Start Claude in docs',
      expect.stringContaining('on build'),
      'Start Claude in docs',
    ]);

    const before = ui.asked.length;
    const cutUnderIt = async () => {
      line.stall('up');
      void until('the task in the line', () => doubtsIn(window).length > 0).then(() => line.cut());
      return 'Tidy';
    };
    await answering(window, 'newAgent', { host: 'build' }, cutUnderIt);
    expect(lastToast(window)).toContain('Your task for Claude may not have arrived');
    await ui.press('Copy Text');
    expect([ui.asked.length - before, ui.clipboard]).toEqual([1, 'Tidy']);
  });

  test('our command there follows the settings of an editor beside it', async () => {
    const { far, farWindow, window } = await openHostScene();
    const { id, file } = writePast(far, 'Mend the ledger');
    const folder = join(far.folder, 'elsewhere', 'account');
    const moved = file.replace(far.claudeFolder, folder);
    mkdirSync(dirname(moved), { recursive: true });
    renameSync(file, moved);
    farWindow.settings.change({ furtherHomes: () => [folder] });
    await eventually(async () => {
      window.sidebar.send({ type: 'preview', session: `${id}@build` });
      expect((await until('the preview', () => window.dashboard.preview)).messages).toHaveLength(2);
    });
  });

  test('a conversation in a file of any name is counted on a host, and opens here', async () => {
    const { home, window, api } = await openHostScene();
    api.write(
      claude.reply('Done.', { id: 'm1', model: 'opus', usage: { input_tokens: 70, output_tokens: 5 } }),
    );
    renameSync(api.transcript, join(dirname(api.transcript), 'api (copy).jsonl'));
    window.sidebar.send({ type: 'showUsage', view: { days: 7, by: 'session' } });
    await eventually(() => expect(window.dashboard.usage.report.total.input).toBe(70));

    const { file } = writePast(home, 'Mend the ledger');
    copyFileSync(file, join(dirname(file), 'me@home.jsonl'));
    const tab = await openTranscript({ window }, { session: 'me@home' });
    expect(tab.state.header.id).toBe('me@home');
    await expect(window.run('reply', { session: 's1@gone', text: 'Go' })).rejects.toThrow(
      'no longer in your list',
    );
  });

  test('standard input reaches an option that is written with =', async () => {
    const home = new NearHome();
    await home.farHome('build');
    await home.cli.json('hosts', 'add', 'build');
    await home.cli.json('--host', 'build', 'threads', 'init');
    await home.cli.json('--host', 'build', 'threads', 'create', 'refunds');
    const args = [CLI, '--host', 'build', 'threads', 'save', 'Measured.', '--focus=-'];
    const saving = promisify(execFile)(process.execPath, args, { env: home.env });
    saving.child.stdin.end('The rate of refunds');
    await saving;
    const { stdout } = await home.cli.run('--host', 'build', 'threads', 'resume', 'refunds');
    expect(stdout).toContain('The rate of refunds');
  });

  test('a terminal that is attached over a silent line ends', async () => {
    const home = new NearHome();
    const far = await home.farHome('build');
    const { executable, args } = await transportTo('build', home).programFor(
      ['sh', '-c', 'echo there; exec sleep 200'],
      'terminal',
    );
    const terminal = new TestTerminal(executable, [...args], { cwd: home.shop, env: home.env });
    onTestFinished(() => killTrees([terminal.pty.pid]));
    await terminal.shows('there');
    far.line.stall();
    const hasEnded = async () => !(await runningProcesses()).some(({ pid }) => pid === terminal.pty.pid);
    await until('ssh to end', hasEnded, 90_000);
  });
});
