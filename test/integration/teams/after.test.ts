import { expect, it } from 'vitest';
import { eventually } from '../actions/scene';
import { commit, git, read, write } from '../worktrees/repository';
import { openCheckedTeam } from './checkedTeam';

it('holds a task until the one before it has succeeded, and gives it the result and the commit', async () => {
  const { agents, folders, give, dispatch, report, wait, receive } = await openCheckedTeam(['api', 'ui']);
  const first = await give('api');
  agents.api.register({ status: 'busy' });
  const follower = await dispatch('ui', 'Use the API', [first]);
  expect(await dispatch('ui', 'Use the API', [first])).toBe(follower);
  expect(await wait(follower, 0)).toMatchObject({
    state: 'queued',
    detail: 'It waits for the result of "api".',
  });
  // A task that waits for nothing passes it.
  await report('ui', await give('ui', 'Tidy up'));

  await report('api', first, 'blocked');
  expect(await wait(follower)).toMatchObject({ state: 'held', detail: expect.stringContaining(first) });
  commit(folders.api, { 'api.ts': 'api' });
  write(folders.api, { 'notes.md': '' });
  expect(await report('api', first, 'succeeded', 'The route is /cart')).toEqual({ recorded: true });
  const text = await receive('ui');
  const given = JSON.parse(/\{.*\}/.exec(text)[0]);
  expect(text).toContain('Use the API');
  expect(given).toMatchObject({ summary: 'The route is /cart', branch: 'api', uncommitted: 'notes.md' });
  git(folders.ui, 'merge', given.commit);
  expect(read(folders.ui, 'api.ts')).toBe('api');
  await report('ui', follower);
  expect(await wait(follower)).toMatchObject({ state: 'done', outcome: 'succeeded' });
});

it('sends nothing after a task that failed, was cancelled or is unknown, and tells the orchestrator', async () => {
  const { window, lead, give, dispatch, report, wait, receive, audit } = await openCheckedTeam(['api', 'ui']);
  await expect(dispatch('ui', 'Lost', ['nope'])).rejects.toThrow('has no dispatch nope. Nothing was sent.');
  const first = await give('api');
  const second = await dispatch('ui', 'Second', [first]);
  const third = await dispatch('api', 'Third', [second]);
  await report('api', first, 'failed');
  const why = `It was never sent. The task ${first} of "api" failed.`;
  await eventually(() =>
    expect(audit('cancelled')).toMatchObject([{ id: second, text: why }, { id: third }]),
  );
  await expect(dispatch('ui', 'Late', [first])).rejects.toThrow('failed. Nothing was sent.');
  await wait(first);
  expect(await wait(second)).toMatchObject({ state: 'cancelled', delivered: false, detail: why });

  // What a wait has returned does not come again.
  lead.register({ status: 'idle', statusUpdatedAt: 0 });
  expect(await receive('lead')).toMatch(new RegExp(`${third}.*cancelled.*${second}.*was cancelled`));

  const fourth = await give('api');
  await dispatch('ui', 'Fifth', [fourth]);
  await window.run('cancelDispatch', { dispatch: fourth });
  expect(await receive('lead')).toMatch(new RegExp(`never sent.*${fourth}.*was cancelled`));
});
