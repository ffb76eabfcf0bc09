import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeMessage } from '../../../extension/messages/messageFile';
import { addTerminal } from '../../../extension/workspaces/edits';
import type { AppWindow, ScratchHome } from '../../support/app';
import { claudeWritten } from '../../support/editing';
import { claude, codex, writeClaude, writeCodex } from '../../support/transcripts';
import { until } from '../../support/until';
import { mailboxIn } from '../teams/scene';
import {
  answering,
  eventually,
  expectEscape,
  expectRefusals,
  lastToast,
  makeBusy,
  makeRepository,
  openScene,
  openShop,
  openTeam,
  rowShows,
  standInFor,
  startOutside,
  startTalked,
  tabOf,
  writePast,
} from './scene';

const THREAD = '01900000-0000-7000-8000-000000000001';

/** A Codex that can store a thread. It never takes a message. */
function giveCodex(home: ScratchHome): void {
  const path = writeCodex(join(home.folder, '.codex'), THREAD, [codex.meta(THREAD, { cwd: home.shop })]);
  standInFor(
    home,
    'codex',
    `case "$*" in --version) exec echo 'codex-cli 0.1.0' ;; *--help) exit ;; app-server)
  exec sed -nu 's|^{"id":\\([0-9]*\\).*|{"id":\\1,"result":{"thread":{"id":"${THREAD}","path":"${path}"}}}|p' ;; esac
while [ -d "$HOME" ]; do sleep 1; done`,
  );
}

async function openWithSource(argument = {}) {
  const scene = await openShop();
  giveCodex(scene.home);
  const agent = await startTalked(scene.window, 'api', argument);
  const { messages, ...mailbox } = mailboxIn(scene.window.places.dataFolder);
  const workspace = scene.window.workspace('shop').id;
  return { ...scene, ...mailbox, agent, workspace, messages: () => messages(workspace) };
}

/** A conversation of Codex's in History. */
async function openWithPast() {
  const scene = await openScene();
  const session = randomUUID();
  const records = [codex.meta(session, { cwd: scene.home.shop }), codex.user('Fix the timer')];
  writeCodex(join(scene.home.folder, '.codex'), session, records);
  const window = await scene.window.reload();
  return { ...scene, window, ui: window.ui, session };
}

const briefFile = ({ ui }: AppWindow): string => ui.opened.findLast(({ file }) => file).file;
const briefText = (window: AppWindow) => readFileSync(briefFile(window), 'utf8');
const linksOf = (window: AppWindow, id: string) => window.dashboard.handovers[id];
const isAlive = (pid: number) => existsSync(`/proc/${pid}/cwd`);
const notesFile = ({ places }: AppWindow) => join(places.dataFolder, 'history', 'notes.json');

test('a conversation in History goes on in a new terminal, and counts as continued once the transcript shows it', async () => {
  const { window, session } = await openWithPast();
  await window.run('continueInAgent', { session });
  expect(lastToast(window)).toContain('It goes to Claude, and so to another provider');
  const file = briefFile(window);
  appendFileSync(file, 'Mind $(this).\r\n');
  await expectEscape(window, 'sendBrief', { file });
  await answering(window, 'sendBrief', { file }, 'Send to Claude');

  const next = await window.claudeIn('Fix the timer');
  expect(next.args).toEqual(expect.arrayContaining(['--name=Fix the timer', '--permission-mode=manual']));
  expect(window.tabs.ever[0].typed.join()).not.toContain('Mind');
  const text = await next.takeMessage();
  expect(text).toMatch(/> Fix the timer\n.*\nMind \$\(this\)\.\n\nmessage_id/s);
  expect(linksOf(window, session)).toMatchObject([{ text: 'Its brief has not reached Claude' }]);
  expect(linksOf(window, next.id)).toMatchObject([{ brief: { state: 'underway' } }]);

  next.write(claude.user(text));
  await eventually(() => expect(existsSync(file)).toBe(false));
  const later = await window.reload();
  await eventually(() =>
    expect(linksOf(later, session)).toMatchObject([{ text: 'Continued in Claude', session: next.id }]),
  );
  expect(linksOf(later, next.id)).toEqual([
    { way: 'from', text: 'Continued from Codex', session, isLive: false },
  ]);
  await expectEscape(later, 'continueInAgent', { session });
  expect(later.ui.asked.at(-1).title).toContain('handed over already');
});

test('the terminal changes its agent once the source has ended, and its replies follow the brief', async () => {
  const { window, ui, agent, messages, messageQueue, workspace } = await openWithSource({
    args: ['--model=opus'],
  });
  const before = window.terminal('api');
  await makeBusy(window, 'api', agent);
  await window.run('reply', { terminal: 'api', text: 'And the tax' });
  await messageQueue.post(workspace, { id: 'continue-1', kind: 'reply', to: before, text: 'Go on' });
  await window.run('continueInAgent', { terminal: 'api' });
  ui.willAnswer('Send to Codex');
  await Promise.all([window.click('sendBrief', { file: briefFile(window) }), ui.press('Send to Codex…')]);

  expect(ui.asked.at(-1).detail).toMatch(/middle of its turn.*Continue is cancelled.*follow the brief: 1/s);
  expect(isAlive(agent.pid)).toBe(false);
  expect(window.terminal('api')).toMatchObject({
    ...{ id: before.id, agent: 'codex', session: { id: THREAD }, fullAccess: false },
    flags: ['--sandbox=read-only', '--ask-for-approval=on-request'],
  });
  expect(messages()).toMatchObject([
    { kind: 'note', state: 'queued', answers: THREAD },
    { text: 'And the tax', state: 'queued', answers: THREAD },
    { id: 'continue-1', state: 'cancelled', reason: 'The conversation was handed over to Codex.' },
  ]);
  await expectRefusals(window, ['sendBrief', { session: agent.id }, 'handed over already']);

  await window.run('goToSession', { session: agent.id });
  const resumed = await until('the source', () => window.app.agentStates.ofSession(agent.id)?.saved);
  expect(resumed.terminal.flags).toEqual(['--model=opus']);
  await eventually(() => expect(lastToast(window)).toContain('"api" was handed over to Codex'));
});

test('a source with a flag that History does not keep sleeps in a row of its own', async () => {
  const { window, agent } = await openWithSource({ args: ['--settings={"env":{"KEY":"1"}}'] });
  const { flags } = window.terminal('api');
  await window.run('continueInAgent', { terminal: 'api' });
  await answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex');
  expect(window.terminal('Claude api')).toMatchObject({ flags, asleep: true, session: { id: agent.id } });
  expect(JSON.stringify(window.terminal('api'))).not.toContain('--settings');
});

test('a source that has gone on gets a new brief, and edits stay', async () => {
  const { window, agent } = await openWithSource();
  await window.run('continueInAgent', { terminal: 'api' });
  agent.write(claude.user('Add the tax'), claude.reply('Added.'));
  await window.run('sendBrief', { session: agent.id });
  expect(lastToast(window)).toContain('has gone on, and nothing was sent');
  expect(briefText(window)).toContain('> Add the tax');
  expect(briefText(window)).not.toContain('# Since');

  writeFileSync(briefFile(window), 'My words');
  await answering(window, 'sendBrief', { session: agent.id }, () => {
    agent.write(claude.user('Add the fees'));
    return 'Send to Codex';
  });
  expect(briefText(window)).toMatch(/^My words\n\n# Since.*> Add the fees/s);
  expect(briefText(window)).not.toContain('Add the tax');
  expect([isAlive(agent.pid), window.terminal('api').agent]).toEqual([true, 'claude']);

  await expectEscape(window, 'continueInAgent', { terminal: 'api' });
  await answering(window, 'continueInAgent', { terminal: 'api' }, 'Keep My Edits');
  expect(briefText(window)).toContain('My words');
  await answering(window, 'continueInAgent', { terminal: 'api' }, 'Start Over');
  expect(briefText(window)).not.toContain('My words');
});

test('one that keeps working is stopped, and its brief is shown again', async () => {
  const { window, agent } = await openWithSource();
  await makeBusy(window, 'api', agent);
  await window.run('continueInAgent', { terminal: 'api' });
  agent.write(claude.call('c1', 'Bash', { command: 'npm test' }));
  await answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex');
  expect([isAlive(agent.pid), window.terminal('api').agent]).toEqual([false, 'claude']);
  expect(briefText(window)).toContain('not at all:\n- `Bash npm test`');
  await answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex');
  expect(window.terminal('api').agent).toBe('codex');
});

test('of two windows one hands over, and it stops the source in the other', async () => {
  const { home, window, agent, messages } = await openWithSource();
  const other = await home.openWindow();
  await rowShows(other, 'api', { status: 'idle' });
  await other.run('continueInAgent', { session: agent.id });
  await expect(
    answering(window, 'sendBrief', { session: agent.id }, async () => {
      await answering(other, 'sendBrief', { session: agent.id }, 'Send to Codex');
      return 'Send to Codex';
    }),
  ).rejects.toThrow('handed over already');
  expect([isAlive(agent.pid), tabOf(window, 'api'), other.tabs.all().length]).toEqual([false, undefined, 1]);
  expect(messages()).toHaveLength(1);
});

test('what cannot work is refused before anything stops', async () => {
  const { home, window, agent } = await openWithSource();
  const outside = await startOutside(home, window, writePast(home, 'Outside').id);
  await window.run('continueInAgent', { session: outside.id });
  await window.run('continueInAgent', { terminal: 'api' });
  await window.startClaude('blank');
  await expectRefusals(
    window,
    ['sendBrief', { session: outside.id }, 'Quit it there first'],
    ['sendBrief', { file: join(home.shop, 'a.brief.md') }, 'no such brief'],
    ['continueInAgent', { terminal: 'blank' }, 'Nothing has been said'],
    ['continueInAgent', { terminal: 'api', agent: 'Claude' }, 'These can: codex'],
  );
  writeFileSync(briefFile(window), 'A bell \u0007');
  await expectRefusals(window, ['sendBrief', { session: agent.id }, 'control character']);

  writeFileSync(briefFile(window), 'My words');
  standInFor(home, 'codex', 'echo "Bad config" >&2');
  await expect(answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex')).rejects.toThrow(
    'Bad config',
  );
  rmSync(join(home.folder, 'bin', 'codex'));
  await expectRefusals(window, ['sendBrief', { session: agent.id }, 'Codex is not installed']);
  expect([isAlive(agent.pid), briefText(window)]).toEqual([true, 'My words']);
});

test('without hooks, an agent that needs them for the brief is refused', async () => {
  const { window, session } = await openWithPast();
  window.settings.usesHooks = () => false;
  await expectRefusals(window, ['continueInAgent', { session }, 'hooks, which are turned off']);
});

test('a handover that a crash cut short after the switch is finished by the next window', async () => {
  const { home, window, agent, messages, workspace } = await openWithSource();
  await window.run('continueInAgent', { terminal: 'api' });
  // A folder in its place fails the step after the switch.
  const obstacle = join(window.places.dataFolder, 'orch', workspace, 'messages.json');
  const watch = window.app.store.onDidChange(() => {
    if (window.terminal('api').agent === 'codex') mkdirSync(obstacle, { recursive: true });
  });
  await expect(answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex')).rejects.toThrow(
    'EISDIR',
  );
  watch.dispose();
  await window.shutDown();
  expect(readFileSync(notesFile(window), 'utf8')).not.toContain('isQueued');
  rmSync(obstacle, { recursive: true });

  const [next] = await Promise.all([home.openWindow(), home.openWindow()]);
  await eventually(() => expect(readFileSync(notesFile(window), 'utf8')).toContain('isQueued'));
  expect(messages()).toMatchObject([{ state: 'queued', answers: THREAD }]);
  await eventually(() =>
    expect(linksOf(next, THREAD)).toMatchObject([{ brief: { text: 'The brief waits for it to start.' } }]),
  );
});

test('a brief that never arrived can be sent again, as it was edited', async () => {
  const { window, agent, messages, messageFiles, workspace } = await openWithSource();
  await window.run('continueInAgent', { terminal: 'api' });
  writeFileSync(briefFile(window), 'My words');
  await answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex');
  await window.run('resendBrief', { session: THREAD });
  await messageFiles.update(workspace, changeMessage(messages()[0].id, 'queued', { state: 'undelivered' }));
  await eventually(() => expect(linksOf(window, THREAD)).toMatchObject([{ brief: { state: 'failed' } }]));
  await Promise.all([1, 2].map(() => window.run('resendBrief', { session: THREAD })));
  expect(messages()).toMatchObject([{ state: 'undelivered' }, { state: 'queued', text: 'My words' }]);
});

test("a reply that lies in the source's inbox is taken back, and follows the brief", async () => {
  const { window, agent, messages } = await openWithSource();
  await window.run('reply', { terminal: 'api', text: 'And the tax' });
  await until('the reply in its inbox', () => messages()[0].sent?.inInbox);
  await window.run('continueInAgent', { terminal: 'api' });
  await answering(window, 'sendBrief', { session: agent.id }, 'Send to Codex');
  expect(messages()).toMatchObject([
    { kind: 'note' },
    { text: 'And the tax', state: 'queued', answers: THREAD },
  ]);
  const files = readdirSync(join(window.places.dataFolder, 'kits'), { recursive: true, encoding: 'utf8' });
  expect(files.filter((name) => name.includes(messages()[1].id))).toEqual([]);
});

test('an undone turn makes a brief out of date, and a cleared conversation voids it', async () => {
  const { home, window, agent } = await openWithSource();
  makeRepository(home);
  const file = join(home.shop, 'a.txt');
  writeFileSync(file, 'a\n');
  const result = { ...claude.result('c', 'Done'), toolUseResult: claudeWritten(file, undefined, 'a\n') };
  agent.write(claude.call('c', 'Write', {}), result, claude.reply('Written.'));
  await window.run('continueInAgent', { terminal: 'api' });
  expect(briefText(window)).toContain('- `a.txt`: added, +1 -0');
  await window.run('undoTurn', { terminal: 'api', turn: 1 });
  await window.run('sendBrief', { session: agent.id });
  expect(briefText(window)).toMatch(/No edit is on record.\n\nThe user has undone .*`a.txt`/);

  const cleared = randomUUID();
  agent.register({ sessionId: cleared });
  await rowShows(window, 'api', { sessionId: cleared });
  await expect(window.run('sendBrief', { session: agent.id })).rejects.toThrow('another conversation by now');
  await expectRefusals(window, [
    'continueInAgent',
    { terminal: 'api', session: agent.id },
    'Nothing has been said',
  ]);
});

test("a worker's task never counts as left while its agents change places", async () => {
  const { home, window, api } = await openTeam();
  giveCodex(home);
  const { messageQueue, messages } = mailboxIn(window.places.dataFolder);
  const { id } = window.workspace('shop');
  const to = window.terminal('api');
  await messageQueue.post(id, { kind: 'dispatch', from: 'lead', to, text: 'Build' });
  api.write(claude.user(await api.takeMessage()));
  await until('its delivery', () => messages(id).at(-1).state === 'delivered');
  await makeBusy(window, 'api', api);
  await window.run('continueInAgent', { terminal: 'api' });
  const phases = new Set<string>();
  window.app.agentStates.onDidChange(() => phases.add(window.stateOf('api').phase));
  await answering(window, 'sendBrief', { session: api.id }, 'Send to Codex');
  expect(window.terminal('api').agent).toBe('codex');
  expect([...phases]).toContain('starting');
  expect([...phases]).not.toContain('gone');
});

test('a source in an account that only its terminal named is still found after a reload', async () => {
  const { home, window: first } = await openShop();
  giveCodex(home);
  const [work, id] = [join(home.folder, 'work'), randomUUID()];
  writeClaude(work, id, [claude.user('Fix the timer', { cwd: home.shop })]);
  const terminal = { kind: 'agent', id: randomUUID(), name: 'api', cwd: home.shop, agent: 'claude' } as const;
  const fields = { home: work, session: { id, recorded: true }, flags: [], fullAccess: false };
  await first.app.store.update(first.workspace('shop').id, addTerminal({ ...terminal, ...fields }));
  const window = await first.reload();
  await window.run('continueInAgent', { terminal: 'api' });
  await answering(window, 'sendBrief', { session: id }, 'Send to Codex');
  const later = await window.reload();
  await expectEscape(later, 'continueInAgent', { session: id });
  expect(later.ui.asked.at(-1).title).toContain('handed over already');
  expect(later.terminal('Claude api')).toMatchObject({ ...fields, asleep: true });
});
