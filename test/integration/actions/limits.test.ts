import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { type AppWindow, PlayedClaude } from '../../support/app';
import { claude, jsonLines } from '../../support/transcripts';
import { until } from '../../support/until';
import {
  answering,
  escapingFirst,
  eventually,
  expectRefusals,
  makeBusy,
  openScene,
  rowOf,
  rowShows,
  runCli,
  startTalked,
  tabOf,
} from './scene';

const prompt = (text: string) => claude.user(text, { origin: { kind: 'human' } });
const messagesOf = ({ places, workspace }: AppWindow) =>
  JSON.parse(readFileSync(join(places.dataFolder, 'orch', workspace('shop').id, 'messages.json'), 'utf8'))
    .messages;

async function hitLimit(window: AppWindow, name: string, agent: PlayedClaude, resetsAt = 4e9) {
  const quotaLimits = { status: 'rejected', resetsAt };
  agent.write(prompt('Go'), claude.reply('Limit', {}, { isApiErrorMessage: true, quotaLimits }));
  await rowShows(window, name, { status: 'limited' });
}

test('a limited agent needs the user until its Continue is chosen, once, in any window', async () => {
  const { home, window } = await openScene();
  const [api, web] = [await window.startClaude('api'), await window.startClaude('web')];
  await hitLimit(window, 'api', api);
  await hitLimit(window, 'web', web);
  const other = await home.openWindow();
  const needing = (count: number) =>
    eventually(() =>
      expect([window, other].map(({ dashboard }) => dashboard.needs.length)).toEqual([count, count]),
    );
  await needing(2);
  expect(new Set(window.dashboard.needs.map(({ limit }) => limit.key)).size).toBe(1);
  expect(rowOf(window, 'api').menu.conditions).toMatchObject({
    canContinueAtReset: true,
    canContinueInAccount: false,
  });

  await Promise.all([window, other, window].map((each) => each.run('continueAtReset', { terminal: 'api' })));
  await needing(1);
  expect(messagesOf(window)).toMatchObject([{ state: 'queued' }]);
  expect(window.dashboard.marks[api.id].atReset.text).toBe('Continues at the reset.');
  await window.run('goToNextWaiting');
  expect(window.tabs.focused.name).toBe('web');

  await other.run('cancelContinueAtReset', { session: api.id });
  await needing(2);
  await window.run('continueAtReset', { terminal: 'api' });
  api.write(prompt('Never mind'), claude.reply('Done.'));
  await eventually(() =>
    expect(messagesOf(window).map(({ state }) => state)).toEqual(['cancelled', 'undelivered']),
  );
  expect(window.dashboard.marks[api.id]?.reply).toBeUndefined();
});

/**
 * With a second account, `work`, in which Claude exits at once while the file `broken` is there.
 * `--continue` opens the conversation of `api`.
 */
async function openAccounts(role?: string) {
  const { home, window: before } = await openScene();
  await before.shutDown();
  const [work, script] = [join(home.folder, 'work'), join(home.folder, 'bin', 'claude')];
  for (const name of ['sessions', 'projects']) mkdirSync(join(work, name), { recursive: true });
  const inAccount = readFileSync(script, 'utf8')
    .replace('$HOME/.claude', '${CLAUDE_CONFIG_DIR:-$HOME/.claude}')
    .replace('case $1 in', 'case $1 in --continue) id=$(cat "$HOME/last") ;;')
    .replace('now=', '[ -f "$CLAUDE_CONFIG_DIR/broken" ] && exit 1\nnow=');
  writeFileSync(script, inAccount);
  const window = await home.openWindow([home.shop], ({ settings }) =>
    Object.assign(settings, { furtherHomes: () => [work], wantsAlert: () => false }),
  );
  if (role) {
    await window.run('createWorkspace', { name: 'shop' });
    await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
    await window.run('addRole', { name: role, kind: 'worker' });
  }
  const api = await startTalked(window, 'api', { role, args: ['--model', 'opus'] });
  writeFileSync(join(home.folder, 'last'), api.id);
  const runningIn = async (folder: string, before: PlayedClaude) => {
    const { pid } = await until(`Claude in ${folder}`, () => {
      const session = window.stateOf('api').session;
      return session?.home.folder === folder && session.owner.pid !== before.pid && session.owner;
    });
    return new PlayedClaude({ ...home, claudeFolder: folder }, api.id, pid);
  };
  const close = async () => {
    tabOf(window, 'api').close();
    await rowShows(window, 'api', { status: 'closed' });
  };
  const [first, copy] = [api.transcript, api.transcript.replace(home.claudeFolder, work)];
  return { home, window, ui: window.ui, work, api, runningIn, close, first, copy };
}

const later = (text: string, minutes: number) =>
  jsonLines([claude.user(text, { timestamp: new Date(Date.now() + minutes * 60_000).toISOString() })]);

test('a limited agent goes on at once in another account, with its flags', async () => {
  const { window, work, api, runningIn, first, copy } = await openAccounts();
  await makeBusy(window, 'api', api);
  await expectRefusals(window, ['continueInAccount', { terminal: 'api' }, 'It is not idle']);
  api.register({ status: 'idle' });
  await hitLimit(window, 'api', api, 4e9);
  await window.run('continueAtReset', { terminal: 'api' });
  // The stand-in tells its start in whole seconds, and the limit must be older.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await escapingFirst(window, 'continueInAccount', { terminal: 'api' }, 'Continue');
  const next = await runningIn(work, api);
  expect(await window.processes.find(api.pid)).toBeUndefined();
  expect(next.args).toEqual(expect.arrayContaining(['--resume', api.id, '--model=opus']));
  expect(readFileSync(copy)).toEqual(readFileSync(first));
  expect(await next.takeMessage()).toContain('A usage limit stopped');
  expect(messagesOf(window)).toHaveLength(1);
});

test('a worker keeps its role and its task, and is never said to have exited', async () => {
  const { window, work, api, runningIn } = await openAccounts('builder');
  const lead = await window.startClaude('lead', { role: 'lead' });
  window.sidebar.send({ type: 'showTeams', shown: true });
  const dispatching = lead.callTool('dispatch', { agent: 'api', task: 'Add the cart' });
  api.write(claude.user(await api.takeMessage()));
  const { dispatch_id } = await dispatching;
  await eventually(() => expect(messagesOf(window)).toMatchObject([{ state: 'delivered' }]));
  const phases = new Set();
  window.app.agentStates.onDidChange(() => phases.add(window.stateOf('api').phase));
  await answering(window, 'continueInAccount', { terminal: 'api' }, 'Continue');
  expect([...phases].sort()).toEqual(['resting', 'starting']);
  await (
    await runningIn(work, api)
  ).callTool('report_done', { dispatch_id, outcome: 'succeeded', summary: 'Done', files: [] });
  expect(messagesOf(window)[0]).toMatchObject({ state: 'done' });
});

test('a move that fails leaves it in its account, with its choice', async () => {
  const { home, window, ui, work, api, runningIn, copy } = await openAccounts();
  await hitLimit(window, 'api', api);
  await window.run('continueAtReset', { terminal: 'api' });
  const move = () => (ui.willAnswer('Continue'), window.run('continueInAccount', { terminal: 'api' }));
  cpSync(api.transcript, copy);
  appendFileSync(copy, later('Elsewhere', 1));
  await expect(move()).rejects.toThrow(`"api" stays in its account. That account has another version`);
  expect(window.stateOf('api').session.owner.pid).toBe(api.pid);

  rmSync(copy);
  writeFileSync(join(work, 'broken'), '');
  window.tabs.onDidStartCommand(
    ({ tab, line }) => line.includes(work) && setImmediate(() => tab.endCommand(1)),
  );
  await expect(move()).rejects.toThrow(/stays in its account.*exited/);
  await runningIn(home.claudeFolder, api);
  expect(window.terminal('api').home).toBeUndefined();
  expect(messagesOf(window).map(({ state, limit }) => [state, limit.inOtherAccount])).toEqual([
    ['queued', undefined],
  ]);
});

test('an agent that runs on a token of its own is not said to be in another account', async () => {
  const { home, window } = await openAccounts();
  Object.assign(home.env, { CLAUDE_CODE_OAUTH_TOKEN: 'first-account' });
  await startTalked(window, 'web');
  await until('its variables', () => window.terminal('web').startedWith.sawEnvironment);
  window.ui.willAnswer('Continue');
  await expectRefusals(window, ['continueInAccount', { terminal: 'web' }, 'CLAUDE_CODE_OAUTH_TOKEN']);
});

test('a move that is given up after a turn there does not go back to the stale file', async () => {
  const { window, ui, work, api, runningIn, copy } = await openAccounts();
  const broken = join(work, 'broken');
  writeFileSync(broken, '');
  const failing = window.tabs.onDidStartCommand(({ tab }) => {
    failing.dispose();
    appendFileSync(copy, later('There', 1));
    setImmediate(() => tab.close());
    setImmediate(() => rmSync(broken));
  });
  ui.willAnswer('Continue');
  await expect(window.run('continueInAccount', { terminal: 'api' })).rejects.toThrow();
  await runningIn(work, api);
});

test('a copy that was left behind is not resumed, though its file is the newer', async () => {
  const { home, window, work, api, runningIn, close, first, copy } = await openAccounts();
  await runCli(home, 'snapshot');
  await close();
  cpSync(first, copy);
  appendFileSync(copy, later('By hand', 1));
  utimesSync(copy, 1e9, 1e9);
  const plan = await runCli(home, 'restore', '--dry-run', '--config-folder', work);
  expect(plan).toContain(`CLAUDE_CONFIG_DIR=${work}`);
  await window.run('activateTerminal', { terminal: 'api' });
  await runningIn(work, api);
  await eventually(() => expect(window.terminal('api').home).toBe(work));
});

/** The conversation of `api` has had a turn in `work`, and runs there. */
async function openMoved() {
  const scene = await openAccounts();
  await answering(scene.window, 'continueInAccount', { terminal: 'api' }, 'Continue');
  const next = await scene.runningIn(scene.work, scene.api);
  appendFileSync(scene.copy, later('There', 1));
  const continueLast = () =>
    scene.window.run('newClaudeTerminal', {
      workspace: 'shop',
      cwd: scene.home.shop,
      name: 'web',
      args: ['--continue'],
    });
  const told = () =>
    until('a toast', () => scene.ui.toasts.find(({ message }) => message.includes('earlier copy')));
  return { ...scene, next, continueLast, told };
}

test('an agent that chooses the stale copy as its last conversation is resumed in the other account', async () => {
  const { window, work, api, close, continueLast, told } = await openMoved();
  await close();
  await continueLast();
  expect((await told()).message).toContain(`gone on in ${work}. It is resumed there.`);
  expect(window.stateOf('web').session).toMatchObject({ id: api.id, home: { folder: work } });
  await eventually(() => expect(window.terminal('web').home).toBe(work));
  expect(window.tabs.all()).toHaveLength(1);
});

test('a stale copy is closed while the later one runs, which is left alone', async () => {
  const { window, work, api, next, told } = await openMoved();
  const web = await startTalked(window, 'web');
  // As `/resume` does.
  web.register({ sessionId: api.id, sessionSince: Date.now() });
  expect((await told()).message).toContain('It was closed');
  expect(await window.processes.find(web.pid)).toBeUndefined();
  expect(window.stateOf('api').session).toMatchObject({ owner: { pid: next.pid }, home: { folder: work } });
  expect(window.terminal('api')).toMatchObject({ home: work, session: { id: api.id } });
  expect(window.tabs.all().map(({ name }) => name)).toEqual(['api']);
});

test('a stale copy that is at work, or in a terminal of no workspace, is warned of and not closed', async () => {
  const { home, window, ui, api, close, told } = await openMoved();
  await close();
  // One that the user opens would join the workspace.
  const tab = window.tabs.open({ name: 'mine', cwd: home.shop }, 'program');
  tab.type(`../bin/claude --resume ${api.id}`);
  expect(await told()).toMatchObject({ level: 'warning', message: expect.stringContaining('Quit it') });
  expect(tab.closed).toBe(false);
  tab.close();

  ui.toasts.length = 0;
  const web = await startTalked(window, 'web');
  web.register({ sessionId: api.id, sessionSince: Date.now(), status: 'busy' });
  expect(await told()).toMatchObject({ level: 'warning' });
  expect(window.stateOf('web').session.owner.pid).toBe(web.pid);
});

test('once the copy that was left behind has expired, a terminal of its account resumes the one that went on', async () => {
  const { window, work, api, runningIn, close, first } = await openAccounts();
  await answering(window, 'continueInAccount', { terminal: 'api' }, 'Continue');
  const next = await runningIn(work, api);
  const launch = join(window.places.dataFolder, 'launches', `claude-${api.id}.json`);
  await eventually(() => expect(readFileSync(launch, 'utf8')).toContain(work));
  await close();
  rmSync(first);
  // As an old snapshot has it.
  await window.app.store.updateTerminal(window.terminal('api').id, (each) => ({ ...each, home: undefined }));
  await window.run('activateTerminal', { terminal: 'api' });
  await runningIn(work, next);
});

test('copies that have both gone on are asked about', async () => {
  const { home, window, api, runningIn, close, first, copy } = await openAccounts();
  await close();
  cpSync(first, copy);
  appendFileSync(first, later('Here', 1));
  appendFileSync(copy, later('There', 2));
  await answering(window, 'activateTerminal', { terminal: 'api' }, undefined);
  await rowShows(window, 'api', { detail: expect.stringContaining('gone on separately') });
  await answering(window, 'activateTerminal', { terminal: 'api' }, 'Resume the one that this terminal had');
  await runningIn(home.claudeFolder, api);
});

test('when the later copy has expired, its kept copy comes back, and without one the user is asked', async () => {
  const { home, window, work, api, runningIn, close, first, copy } = await openAccounts();
  await close();
  const copies = new KeptCopies(window.places.dataFolder);
  cpSync(first, copy);
  appendFileSync(copy, later('Only in work', 5));
  writeFileSync(
    join(work, 'history.jsonl'),
    jsonLines([{ sessionId: api.id, timestamp: Date.now() + 300_000 }]),
  );
  await copies.keep(api.id, copy, work);
  rmSync(copy);
  expect(await runCli(home, 'show', api.id)).toContain('Only in work');
  await window.run('activateTerminal', { terminal: 'api' });
  const next = await runningIn(work, api);
  expect(readFileSync(copy, 'utf8')).toContain('Only in work');

  await eventually(() => expect(window.terminal('api').home).toBe(work));
  await close();
  rmSync(copy);
  await copies.trash(api.id);
  await answering(window, 'activateTerminal', { terminal: 'api' }, 'Resume the earlier copy');
  await runningIn(home.claudeFolder, next);
});
