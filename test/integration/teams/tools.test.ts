import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callHost } from '../../../extension/mcp/hostLink';
import { moveTerminals } from '../../../extension/workspaces/moves';
import { assignRole } from '../../../extension/workspaces/roles';
import { scratchFolder } from '../../support/builders';
import { until } from '../../support/until';
import { scene } from './scene';

const done = (id: string, outcome = 'succeeded') => ({
  dispatch_id: id,
  outcome,
  summary: 'Done',
  files: ['a.ts'],
});

it('gives each role its tools, and refuses the rest whatever a server claims', async () => {
  const { connect, audit, dataFolder, store, messages } = await scene();
  const [lead, api] = [await connect('lead'), await connect('api')];
  expect(await lead.tools()).toEqual([
    'list_agents',
    'read_transcript',
    'dispatch',
    'wait',
    'report',
    'propose_team',
  ]);
  expect(await api.tools()).toEqual(['report_done']);
  expect(statSync(join(dataFolder, 'sockets')).mode & 0o077).toBe(0);

  const task = { agent: 'ui', task: 'Work' };
  const impostor = await connect('api', { AI_WORKSPACE_TERMINAL: 'lead' });
  const refusals = [
    [await api('dispatch', task), 'worker role has only'],
    [await impostor('dispatch', task), 'token'],
    [await lead('dispatch', { ...task, agent: 'writer' }), 'no agent "writer"'],
    [await lead('read_transcript', { agent: 'editor' }), 'no agent "editor"'],
    [
      await lead('dispatch', { ...task, task: 'x'.repeat(64_001) }),
      'task: Expected at most 64000 characters',
    ],
    [await api('report_done', done('1', 'finished')), 'outcome'],
    [
      await lead('propose_team', { members: Array(7).fill({ name: 'a', description: 'b' }) }),
      'members: Expected at most 6 items',
    ],
    [
      await lead('propose_team', { members: [{ name: 'a', description: 'b', kind: 'orchestrator' }] }),
      'kind',
    ],
  ];
  await store.update('shop', assignRole('lead', undefined));
  refusals.push([await lead('dispatch', task), 'no role']);
  for (const [answer, reason] of refusals) expect(answer.refusal).toContain(reason);
  expect(audit().map(({ event }) => event)).toEqual(refusals.map(() => 'refusal'));
  expect(messages()).toEqual([]);
});

it('takes a result only from the worker that has the task, and clears it with the next', async () => {
  const { connect, take, setStatus } = await scene();
  await setStatus('lead', 'working');
  const [lead, api, ui, editor] = await Promise.all(['lead', 'api', 'ui', 'editor'].map((id) => connect(id)));
  const { dispatch_id: first } = await lead('dispatch', { agent: ' API ', task: 'One' });
  (await take('api', first))();
  expect((await ui('report_done', done(first))).refusal).toContain('given no task');
  expect((await editor('wait', { dispatch_ids: [first] })).refusal).toContain('no dispatch');
  expect(await api('report_done', done(first, ' Blocked'))).toEqual({ recorded: true });
  for (let repeat = 0; repeat < 2; repeat++)
    expect(await api('report_done', done(first))).toEqual({ recorded: true });
  expect((await api('report_done', done(first, 'failed'))).refusal).toContain('has its result');
  expect((await lead('wait')).dispatches).toMatchObject([{ state: 'done', ...done(first) }]);

  const { dispatch_id: second } = await lead('dispatch', { agent: 'api', task: 'Two' });
  expect((await lead('list_agents')).agents[1].dispatch).not.toHaveProperty('summary');
  (await take('api', second))();
  expect((await lead('wait')).dispatches).toEqual([
    { dispatch_id: second, agent: 'api', state: 'idle_without_report', delivered: true },
  ]);
  expect((await api('report_done', done(first, 'failed'))).refusal).toContain('stale');
});

it('tells once of a failure that came after the next task was queued', async () => {
  const { connect, take, setStatus } = await scene();
  await setStatus('lead', 'working');
  const [lead, api] = [await connect('lead'), await connect('api')];
  const { dispatch_id: first } = await lead('dispatch', { agent: 'api', task: 'One' });
  (await take('api', first))();
  await setStatus('api', 'working');
  const { dispatch_id: second } = await lead('dispatch', { agent: 'api', task: 'Two' });
  await api('report_done', done(first, 'failed'));
  expect((await lead('wait', { timeout_seconds: 0 })).dispatches).toMatchObject([
    done(first, 'failed'),
    { dispatch_id: second },
  ]);
  expect((await lead('wait', { timeout_seconds: 0 })).dispatches).toMatchObject([{ dispatch_id: second }]);
});

it('carries a wait over to the next window, and says when a worker has exited', async () => {
  const { window, openWindow, connect, setStatus, inbox } = await scene();
  const lead = await connect('lead');
  await setStatus('api', 'waiting');
  // The second is the first again.
  await lead('dispatch', { agent: 'api', task: 'One' });
  await lead('dispatch', { agent: 'api', task: 'One' });
  expect(await lead('wait')).toMatchObject({
    timed_out: false,
    dispatches: [{ state: 'waiting_for_user', delivered: false }],
  });
  expect(await lead('wait', { timeout_seconds: 0.3 })).toMatchObject({ timed_out: true });
  expect(inbox('api')).toEqual([]);

  const waiting = lead('wait');
  await lead('list_agents');
  await window.shutDown();
  await openWindow();
  // The next window knows what has been told already.
  expect(await lead('wait', { timeout_seconds: 1 })).toMatchObject({ timed_out: true });
  await setStatus('api', 'closed');
  expect((await waiting).dispatches).toMatchObject([{ state: 'exited' }]);
  expect((await lead('dispatch', { agent: 'api', task: 'Two' })).refusal).toContain('not running');
});

it('says that nothing was done where no window answers', async () => {
  const identity = { dataFolder: scratchFolder(), terminalId: 'lead', token: '' };
  expect((await callHost(identity, 'report', {}, new AbortController().signal, 100)).text).toContain(
    'Nothing was done',
  );
});

it('takes a task back from a worker that moves to another workspace', async () => {
  const { connect, inbox, setStatus, store } = await scene();
  const lead = await connect('lead');
  await lead('dispatch', { agent: 'api', task: 'One' });
  await until('the task to be in the inbox', () => inbox('api').length);
  await store.updateTogether(['shop', 'blog'], moveTerminals({ terminalIds: ['api'], to: 'blog' }));
  await setStatus('api', 'working');
  expect((await lead('wait')).dispatches).toMatchObject([{ state: 'cancelled', delivered: false }]);
  expect(inbox('api')).toEqual([]);
});

it('keeps each entry on one line of the audit log, also after a torn one', async () => {
  const { connect, auditText, auditFile } = await scene();
  const lead = await connect('lead');
  const text = 'a\nb\r\n\u2028\u0085\u202e\x1b[2J"}';
  await lead('report', { text: 'First' });
  appendFileSync(auditFile, '{"at":"20');
  await lead('report', { text });
  const lines = auditText().trimEnd().split('\n');
  expect(lines).toHaveLength(3);
  expect(lines[2]).toMatch(/^[ -~]+$/);
  expect(JSON.parse(lines[2])).toMatchObject({ event: 'report', from: 'lead', text });
});
