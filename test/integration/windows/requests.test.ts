import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ActionTable } from '../../../extension/app/actionTable';
import { newTerminalActions } from '../../../extension/launch/newTerminalActions';
import { liveSessionActions } from '../../../extension/sessions/actions';
import { requestAction, serveRequests, socketPathOf } from '../../../extension/windows/requests';
import { scratchFolder, uuid } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';

const REQUEST = { terminals: ['api'] };
const ANSWER = { raised: true, title: 'api' };
const [HERE, GONE] = [uuid('b'), uuid('c')];

const requestReveal = (path: string, argument: object) => requestAction(path, 'showHere', argument);

/** The real table and arguments, with an answer that tells the callers of `showHere` apart. */
async function serve() {
  const path = socketPathOf(uuid('a'), scratchFolder(), process.platform);
  const ports = fakePorts({});
  const reveal = vi.fn(async ({ terminals }) => ({ raised: true, title: terminals.join() }));
  const navigator = { act: async (what, id) => what === 'close' && id === HERE };
  const actions = liveSessionActions({ ...ports, navigator });
  const table = new ActionTable(
    [async () => [newTerminalActions(ports), { ...actions, showHere: { ...actions.showHere, run: reveal } }]],
    ports,
  );
  const run = (name, argument) => table.runForSocket(name, argument);
  const server = await serveRequests(path, { run }, ports.reportError);
  onTestFinished(() => void server.dispose());
  return { path, reveal, server, apps: ports.apps };
}

it('gives each of several callers its own answer', async () => {
  const { path } = await serve();
  const answers = await Promise.all(['a', 'b', 'c'].map((id) => requestReveal(path, { terminals: [id] })));
  expect(answers.map(({ title }) => title)).toEqual(['a', 'b', 'c']);
});

it('says whether it has closed a session', async () => {
  const { path } = await serve();
  const close = (session) => requestAction(path, 'closeHere', { session });
  expect([await close(HERE), await close(GONE)]).toEqual([true, false]);
});

it.each([
  ['newBobSession', 'cannot be asked for from outside'],
  ['constructor', 'There is no action'],
])('refuses to run %s', async (name, refusal) => {
  const { path, apps } = await serve();
  apps.installed = ['bob'];
  await expect(requestAction(path, name, {})).rejects.toThrow(refusal);
  expect(apps.calls).toEqual([]);
});

it('listens in a folder that only the user can enter', async () => {
  const { path } = await serve();
  expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
});

it('refuses a request that carries anything but ids', async () => {
  const { path, reveal } = await serve();
  await expect(requestReveal(path, { terminals: ['../api'] })).rejects.toThrow('terminals');
  expect(reveal).not.toHaveBeenCalled();
});

it("passes the other window's failure on, and goes on serving", async () => {
  const { path, reveal } = await serve();
  reveal.mockRejectedValueOnce(new Error('No such tab'));
  await expect(requestReveal(path, REQUEST)).rejects.toThrow(/^No such tab$/);
  expect(await requestReveal(path, REQUEST)).toEqual(ANSWER);
});

it.each(['not a message\r\n\r\n', 'Content-Length: 3\r\n\r\n{"a'])(
  'goes on serving after %j',
  async (bytes) => {
    const { path } = await serve();
    await once(connect(path).end(bytes).resume(), 'close');
    expect(await requestReveal(path, REQUEST)).toEqual(ANSWER);
  },
);

it('fails when the window has closed', async () => {
  const { path, server } = await serve();
  server.dispose();
  await expect(requestReveal(path, REQUEST)).rejects.toThrow('ENOENT');
});

it('fails when the window dies before it answers', async () => {
  const path = join(scratchFolder(), 'socket');
  const server = createServer((socket) => socket.on('data', () => socket.end())).listen(path);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await expect(requestReveal(path, REQUEST)).rejects.toThrow();
});

it('fails only the call when the other window goes while a request is being written', async () => {
  const path = join(scratchFolder(), 'going');
  const server = createServer((socket) => socket.destroy()).listen(path);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const unhandled = vi.fn();
  process.on('unhandledRejection', unhandled);
  onTestFinished(() => void process.off('unhandledRejection', unhandled));

  await expect(
    requestAction(path, 'restoreHere', { items: [{ name: 'x'.repeat(4_000_000) }] }),
  ).rejects.toThrow();
  await setImmediate();
  expect(unhandled).not.toHaveBeenCalled();
});
