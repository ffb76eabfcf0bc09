import { randomUUID } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWorkspaces } from '../../../extension/workspaces/readWorkspaces';
import { ScratchHome } from '../../support/app';
import { commandLineIn } from '../../support/cli';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import { makeBusy, makeFolder, makeWait, openScene, openTabs, rowShows, startTalked } from './scene';

const refusal = (words: string, code = 1) => ({ code, stdout: '', stderr: expect.stringContaining(words) });

test('a start makes a missing workspace once, and starts nothing twice if it is asked again', async () => {
  const { home, window } = await openScene();
  const wanted = {
    agent: 'claude',
    prompt: '',
    args: ['--model', 'opus'],
    cwd: home.shop,
    workspace: 'night',
    env: {},
  };
  const [api, web] = ['api', 'web'].map((name) => ({ ...wanted, name, terminal: randomUUID() }));
  const [first] = await Promise.all([window.run('startAgent', api), window.run('startAgent', web)]);
  expect(first).toEqual({
    terminalId: api.terminal,
    name: 'api',
    state: 'started',
    sessionId: (await window.claudeIn('api')).id,
  });
  expect(await window.run('startAgent', api)).toEqual(first);
  expect([window.app.store.workspaces.length, openTabs(window).sort()]).toEqual([1, ['api', 'web']]);
  expect((await window.claudeIn('api')).args).toContain('--model=opus');

  expect(await window.run('stopTerminal', { terminal: api.terminal })).toMatchObject({ state: 'stopped' });
  expect(await window.run('stopTerminal', { terminal: api.terminal })).toMatchObject({ state: 'closed' });
  const fates = await window.run('openWorkspace', { workspace: 'NIGHT', env: {} });
  expect(Object.fromEntries(fates.map(({ name, state }) => [name, state]))).toEqual({
    api: 'started',
    web: 'running',
  });
});

test('a message counts as delivered only once the transcript has it, and a wait lasts until its reply', async () => {
  const { window } = await openScene();
  const api = await startTalked(window, 'api');
  const { id: terminal } = window.terminal('api');
  const sending = window.run('sendMessage', { terminal, id: 'first', text: 'Add tests' });
  const text = await api.takeMessage();
  expect(await window.run('awaitTurn', { state: terminal, ms: 0 })).toMatchObject({ isOver: false });
  api.write(claude.user(text));
  await makeBusy(window, 'api', api);
  expect(await sending).toEqual({ state: 'delivered' });
  expect(await window.run('sendMessage', { terminal, id: 'first', text: 'Add tests' })).toEqual({
    state: 'delivered',
  });

  const waiting = window.run('awaitTurn', { state: terminal, ms: 30_000 });
  api.write(claude.reply('Added.'));
  api.register({ status: 'idle' });
  expect(await waiting).toMatchObject({ isOver: true, status: 'idle' });
});

test('an answer goes to the one prompt that its id names', async () => {
  const { window } = await openScene();
  const api = await startTalked(window, 'api');
  const input = { command: 'npm run migrate' };
  api.write(claude.call('call-1', 'Bash', input));
  await makeWait(window, 'api', api);
  const hook = api.runHook('PermissionRequest', { tool_name: 'Bash', tool_input: input });
  const need = await until('its prompt', async () => (await window.run('listNeeds')).find(({ id }) => id));
  expect(need).toMatchObject({
    sessionId: api.id,
    title: 'api',
    ask: { body: expect.stringContaining('npm run migrate') },
  });

  const decision = { kind: 'allow' };
  await expect(window.run('answerNeed', { request: 'another', decision })).rejects.toThrow('was not sent');
  const answering = window.run('answerNeed', { request: need.id, decision });
  expect(await hook).toContain('"allow"');
  await makeBusy(window, 'api', api);
  expect(await answering).toEqual({ answered: true });
});

test('the command line acts in the window, and refuses what it cannot do', async () => {
  const { home, window } = await openScene();
  const { run, json } = commandLineIn(home.shop, home.env);
  const { sessionId } = await json('new', 'Claude', '--name', 'api', '--', '--model', 'opus');
  expect(openTabs(window)).toEqual(['api']);
  await makeBusy(window, 'api', await window.claudeIn('api'));

  const inside = commandLineIn(home.shop, { ...home.env, CLAUDE_CODE_SESSION_ID: sessionId });
  const cases: [Promise<unknown>, object][] = [
    [run('new', 'claude', 'two', 'words'), refusal('in quotes', 2)],
    [run('new', 'claude', '--cwd', 'gone'), refusal('There is no folder')],
    [run('open', 'gone'), refusal('There is no workspace "gone"')],
    [run('send', 'gone', 'hello'), refusal('There is no terminal "gone"')],
    [run('stop', sessionId[0]), refusal('There is no terminal')],
    [run('attach', 'api'), refusal('is not kept alive')],
    [run('answer', 'gone', 'allow'), refusal('No prompt with the id "gone"')],
    [inside.run('answer', 'gone', 'allow'), refusal('cannot answer prompts')],
    [run('wait', 'API', '--timeout', '0'), refusal('has not ended')],
    [run('send', 'api', 'Add tests'), { code: 0, stdout: 'Queued behind its turn.\n' }],
  ];
  expect(await Promise.all(cases.map(([ran]) => ran))).toMatchObject(cases.map(([, expected]) => expected));

  await json('stop', sessionId.slice(0, 8));
  await rowShows(window, 'api', { status: 'closed' });
  expect(await run('send', 'api', 'hello')).toMatchObject(refusal('Nothing was sent'));
  expect(await run('wait', 'api')).toMatchObject(refusal('is not running'));
  expect(await home.held.peers()).toEqual([]);
});

test('a window that is cut off from its editor leaves a start to the background peer, and then keeps it', async () => {
  const { home, window } = await openScene();
  window.editor.connected = false;
  await commandLineIn(home.shop, home.env).json('new', 'claude', '--name', 'api');
  await rowShows(window, 'api', { status: 'idle', hint: 'no tab', menu: { conditions: { isHere: true } } });
  expect(openTabs(window)).toEqual([]);
});

test("a start with a key that the editor lacks keeps the caller's, and so has no tab", async () => {
  const { home, window } = await openScene();
  await commandLineIn(home.shop, { ...home.env, ANTHROPIC_API_KEY: 'other' }).json(
    'new',
    'claude',
    '--name',
    'api',
  );
  await rowShows(window, 'api', { hint: 'no tab' });
  expect(await window.processes.environment((await window.claudeIn('api')).pid)).toMatchObject({
    ANTHROPIC_API_KEY: 'other',
  });
});

test("with no editor, commands share one peer, and none gets another's account or workspace", async () => {
  const home = new ScratchHome();
  const [blog, work] = [makeFolder(home, 'blog'), join(home.folder, 'work')];
  // The stand-in registers in the usual folder, whatever it is told.
  symlinkSync(home.claudeFolder, work);
  await commandLineIn(home.shop, { ...home.env, CLAUDE_CONFIG_DIR: work }).json('needs');
  const { json } = commandLineIn(blog, home.env);
  await Promise.all([
    json('new', 'claude'),
    json('new', 'claude'),
    commandLineIn(home.shop, home.env).json('new', 'claude'),
  ]);
  const { workspaces } = await readWorkspaces(home.held.dataFolder);
  expect(
    Object.fromEntries(workspaces.map(({ name, terminals }) => [name, terminals.map((each) => each.home)])),
  ).toEqual({
    blog: [undefined, undefined],
    shop: [undefined],
  });
  expect(await home.held.peers()).toHaveLength(1);
});
