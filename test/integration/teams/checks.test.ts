import { existsSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { eventually, lastToast, teamOf } from '../actions/scene';
import { expectEnded, pidsIn } from '../worktrees/checker';
import { commit, git, write } from '../worktrees/repository';
import { openCheckedTeam } from './checkedTeam';

const GATED = 'echo $$ >> ~/pids; while ! test -e ~/go; do sleep 0.1; done; cat cart.ts';

it('hands over no result before its check has ended, and says what was left out', async () => {
  const { window, lead, folders, give, dispatch, report, wait, receive, inHome, messages, audit } =
    await openCheckedTeam(['api'], GATED);
  const id = await give('api');
  const next = await dispatch('api', 'The next task');
  commit(folders.api, { 'cart.ts': 'cart' });
  write(folders.api, { 'notes.md': '' });
  expect((await report('api', id)).note).toMatch(/being checked.*left out: notes\.md/);
  await report('api', id);

  const early = await wait(id, 2);
  expect([early.state, early.outcome, early.summary]).toEqual(['checking', undefined, undefined]);
  expect(teamOf(window).dispatches[1]).toMatchObject({ state: 'checking', report: { summary: 'Built' } });
  lead.register({ status: 'idle', statusUpdatedAt: 0 });
  await eventually(() => expect(window.stateOf('lead').phase).toBe('resting'));
  expect(messages().map(({ state }) => state)).toEqual(['delivered', 'queued']);

  writeFileSync(inHome('go'), '');
  expect(JSON.parse(/\{.*\}/.exec(await receive('lead'))[0])).toMatchObject({
    outcome: 'succeeded',
    check: {
      state: 'passed',
      commit: git(folders.api, 'rev-parse', 'HEAD'),
      detail: 'Not committed, and so left out: notes.md.',
    },
  });
  expect(await receive('api')).toContain(next);
  expect(await pidsIn(inHome('pids'))).toHaveLength(1);
  expect(audit('check')).toMatchObject([{ id, from: 'api', outcome: 'passed' }]);
});

it('sends a failure back twice, and then fails the task', async () => {
  const { folders, give, report, wait, receive, audit, messages } = await openCheckedTeam(
    ['api'],
    'cat cart.ts; false',
  );
  const id = await give('api');
  for (const attempt of ['first', 'second']) {
    commit(folders.api, { 'cart.ts': attempt });
    await report('api', id);
    expect(await receive('api')).toMatch(new RegExp(`code 1.*> ${attempt}.*dispatch_id: ${id}`, 's'));
    expect(messages()[0].result).toBeUndefined();
  }
  await report('api', id);
  expect(await wait(id)).toMatchObject({
    state: 'done',
    outcome: 'failed',
    reported_outcome: 'succeeded',
    check: { state: 'failed', output: 'second', times_sent_back: 2 },
  });
  expect([audit('check').length, audit('note').length]).toEqual([3, 2]);
});

it('passes a fix, and withdraws a failure that the worker has not had yet', async () => {
  const { agents, folders, give, report, wait, messages } = await openCheckedTeam(['api'], 'cat cart.ts');
  const id = await give('api');
  agents.api.register({ status: 'busy' });
  commit(folders.api, { 'wrong.ts': '' });
  await report('api', id);
  await eventually(async () => expect(await wait(id, 0)).toMatchObject({ state: 'returning' }));
  commit(folders.api, { 'cart.ts': '' });
  await report('api', id);
  expect(await wait(id)).toMatchObject({
    outcome: 'succeeded',
    check: { state: 'passed' },
  });
  expect((await wait(id)).check).not.toHaveProperty('times_sent_back');
  expect(messages()[1]).toMatchObject({ about: id, state: 'cancelled' });
});

it('fails the task at once if the worker has left during the check', async () => {
  const { window, folders, give, report, wait, inHome } = await openCheckedTeam(['api'], GATED);
  const id = await give('api');
  commit(folders.api, { 'wrong.ts': '' });
  await report('api', id);
  await window.app.store.update(window.workspace('shop').id, (workspace) => ({
    ...workspace,
    terminals: workspace.terminals.filter(({ name }) => name !== 'api'),
  }));
  expect(await wait(id, 1)).toMatchObject({ state: 'checking' });
  writeFileSync(inHome('go'), '');
  expect(await wait(id)).toMatchObject({
    outcome: 'failed',
    check: { detail: 'It exited with code 1. It could not go back to the worker.' },
  });
});

it('runs the check again after a reload, under the same wait', async () => {
  const { window, folders, give, report, wait, inHome, left } = await openCheckedTeam(['api'], GATED);
  const id = await give('api');
  commit(folders.api, { 'cart.ts': '' });
  await report('api', id);
  const waiting = wait(id);
  const first = await pidsIn(inHome('pids'));
  await window.reload();
  await expectEnded(first);
  await pidsIn(inHome('pids'), 2);
  writeFileSync(inHome('go'), '');
  expect(await waiting).toMatchObject({ outcome: 'succeeded', check: { state: 'passed' } });
  expect(left()).toEqual([]);
});

it('ends the check with its dispatch', async () => {
  const { window, folders, give, report, wait, inHome, left } = await openCheckedTeam(['api'], GATED);
  const id = await give('api');
  commit(folders.api, { 'cart.ts': '' });
  await report('api', id);
  const pids = await pidsIn(inHome('pids'));
  await window.run('cancelDispatch', { dispatch: id });
  await expectEnded(pids);
  expect(await wait(id)).toMatchObject({ state: 'cancelled', check: { state: 'not_run' } });
  await eventually(() => expect(left()).toEqual([]));
});

it('says why it ran no check, and runs one once it is trusted', async () => {
  const { window, ui, folders, give, report, wait, inHome } = await openCheckedTeam(
    ['api'],
    'touch ~/ran',
    false,
  );
  const reported = async (outcome?: string) => {
    const id = await give('api');
    await report('api', id, outcome);
    return wait(id);
  };
  const notRun = (detail: string) => ({ outcome: 'succeeded', check: { state: 'not_run', detail } });
  write(folders.api, { 'cart.ts': '' });
  expect(await reported()).toMatchObject(
    notRun('Nothing was committed that main lacks. Not committed, and so left out: cart.ts.'),
  );
  commit(folders.api);
  expect(await reported()).toMatchObject(notRun('The check command is not trusted yet.'));
  expect(lastToast(window)).toContain('not checked until you trust');
  ui.willAnswer('Trust and run');
  await ui.press('Review');
  expect(ui.asked.at(-1).detail).toContain('touch ~/ran');
  expect(await reported('failed')).not.toHaveProperty('check');
  window.editor.trusted = false;
  expect(await reported()).toMatchObject(notRun('No check runs in Restricted Mode.'));
  expect(existsSync(inHome('ran'))).toBe(false);
  window.editor.trusted = true;
  expect((await reported()).check).toMatchObject({
    state: 'passed',
    detail: 'Nothing was committed for this task.',
  });
});
