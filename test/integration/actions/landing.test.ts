import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorktrees } from '../teams/checkedTeam';
import { expectEnded, pidsIn } from '../worktrees/checker';
import { commit, git, read, write } from '../worktrees/repository';
import {
  answering,
  escapingFirst,
  eventually,
  expectRefusals,
  lastToast,
  sessionRowOf,
  startOutside,
} from './scene';

test('uncommitted work is named, committed, checked and merged', async () => {
  const { home, window, ui, folders, audit } = await openWorktrees(['api'], 'ls cart.ts', { trusted: false });
  await expectRefusals(window, ['mergeChanges', { terminal: 'api' }, 'nothing to merge into main']);
  write(folders.api, { 'cart.ts': 'cart' });
  await answering(window, 'mergeChanges', { terminal: 'api' }, 'Skip check', undefined);
  expect(ui.asked.at(-1).detail).toMatch(/committed first: cart\.ts.*Nothing is checked/s);
  await answering(
    window,
    'mergeChanges',
    { terminal: 'api' },
    'Trust and run',
    'Commit and Merge',
    undefined,
  );
  expect(git(folders.api, 'status', '--short')).toBe('?? cart.ts');

  await escapingFirst(window, 'mergeChanges', { terminal: 'api' }, 'Commit and Merge', 'Add the cart');
  expect(lastToast(window)).toMatch(/^Committed \w{7} on api\. Merged api into main\. The check passed\.$/);
  expect([git(home.shop, 'log', '-1', '--format=%s'), read(home.shop, 'cart.ts')]).toEqual([
    'Add the cart',
    'cart',
  ]);
  expect(['refusal', 'commit', 'merge'].map((event) => audit(event).length)).toEqual([1, 1, 1]);
});

test('a team lands in turn, and a conflict or a failed check goes back to its author alone', async () => {
  const names = ['api', 'clash', 'breaks', 'docs'];
  const { home, window, ui, folders, audit, receive, left } = await openWorktrees(
    names,
    '! ls api.ts breaks.ts',
  );
  commit(folders.api, { 'api.ts': '', 'README.md': 'API\n' });
  commit(folders.clash, { 'README.md': 'Clash\n' });
  commit(folders.breaks, { 'breaks.ts': '' });
  write(folders.docs, { 'docs.md': '' });
  ui.willAnswer('Commit and Merge');
  await window.click('mergeChanges', {
    terminals: names.map((name) => window.terminal(name).id),
    message: 'Docs',
  });

  expect(git(home.shop, 'ls-files').split('\n')).toEqual(['README.md', 'api.ts', 'docs.md']);
  expect(ui.toasts.slice(-3).map(({ message }) => message)).toEqual([
    expect.stringMatching(/Merged api into main.*Merged docs into main/),
    expect.stringMatching(/"clash": It would conflict with main in README\.md.*queued for "clash"/),
    expect.stringMatching(/"breaks": Merged with main, it fails the check.*queued for "breaks"/),
  ]);
  await ui.press('Show Output');
  expect(ui.opened.at(-1)).toEqual({ text: 'api.ts\nbreaks.ts' });
  expect(await receive('clash')).toContain('conflicts in: README.md');
  expect(await receive('breaks')).toContain('> breaks.ts');
  const authors = (event: string) => audit(event).map(({ from }) => from);
  expect([authors('merge'), authors('refusal'), left()]).toEqual([['api', 'docs'], ['clash', 'breaks'], []]);
});

test('two windows land in turn, each on top of the other', async () => {
  const command = 'mkdir ~/alone && ls >> ~/seen && sleep 0.5 && rmdir ~/alone';
  const { home, window, folders } = await openWorktrees(['api', 'ui'], command);
  const other = await home.openWindow([home.shop], ({ settings }) => {
    settings.checkFor = window.settings.checkFor;
  });
  for (const name of ['api', 'ui']) commit(folders[name], { [`${name}.ts`]: '' });
  await Promise.all([
    answering(window, 'mergeChanges', { terminal: 'api' }, 'Merge'),
    answering(other, 'mergeChanges', { terminal: 'ui' }, 'Merge'),
  ]);
  expect(read(home.folder, 'seen')).toMatch(/^README\.md\n\w+\.ts\nREADME\.md\napi\.ts\nui\.ts\n$/);
  expect(git(home.shop, 'ls-files')).toBe('README.md\napi.ts\nui.ts');
});

test('Cancel ends the check, and lands nothing more', async () => {
  const { home, window, ui, folders, inHome, left } = await openWorktrees(
    ['api', 'ui'],
    'echo $$ > ~/pids; sleep 60',
  );
  commit(folders.api, { 'api.ts': '' });
  write(folders.ui, { 'ui.ts': '' });
  const terminals = ['api', 'ui'].map((name) => window.terminal(name).id);
  const landing = answering(window, 'mergeChanges', { terminals }, 'Commit and Merge', 'UI');
  const pids = await pidsIn(inHome('pids'));
  ui.stop();
  await landing;
  await expectEnded(pids);
  expect(lastToast(window)).toBe(
    'api was not merged, since you cancelled. ui was not merged, since you cancelled.',
  );
  expect([git(home.shop, 'ls-files'), git(folders.ui, 'status', '-s'), left()]).toEqual([
    'README.md',
    '?? ui.ts',
    [],
  ]);
});

test('a conflict is queued once, and an author that is not running is not said to be told', async () => {
  const { home, window, ui, agents, folders, messages } = await openWorktrees(['api']);
  commit(folders.api, { 'README.md': 'Theirs\n' });
  commit(home.shop, { 'README.md': 'Ours\n' });
  agents.api.register({ status: 'busy' });
  await eventually(() => expect(window.stateOf('api').phase).toBe('working'));
  const refusal = ['mergeChanges', { terminal: 'api' }, 'is queued for "api"'] as const;
  await expectRefusals(window, [...refusal], [...refusal]);
  expect(messages()).toHaveLength(1);
  await window.run('cancelDispatch', { dispatch: messages()[0].id });
  expect(lastToast(window)).toBe('"api" was not told. The user cancelled it.');

  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await eventually(() => expect(window.stateOf('api').phase).toBe('gone'));
  await window.click('mergeChanges', { terminal: 'api' });
  expect(lastToast(window)).toContain('"api" was not told.');
  await ui.press('Copy Message');
  expect([ui.clipboard.includes('README.md'), messages().length]).toEqual([true, 1]);
});

test('a session that was started by hand lands from its row and from the palette', async () => {
  const { home, window, audit } = await openWorktrees([]);
  const folder = join(home.folder, 'by-hand');
  git(home.shop, 'worktree', 'add', folder);
  const agent = await startOutside(home, window);
  agent.register({ cwd: folder });
  await eventually(() => expect(sessionRowOf(window, agent.id).menu.conditions.inWorktree).toBe(true));
  writeFileSync(join(folder, 'one.ts'), '');
  await answering(window, 'mergeChanges', { session: agent.id, message: 'One' }, 'Commit and Merge');
  commit(folder, { 'two.ts': '' });
  await escapingFirst(window, 'mergeChanges', {}, sessionRowOf(window, agent.id).title, 'Merge');
  expect(['one.ts', 'two.ts'].filter((file) => existsSync(join(home.shop, file)))).toHaveLength(2);
  expect(audit('merge', 'other')).toHaveLength(2);
});

test('a removal and its refusal are in the audit log', async () => {
  const { window, folders, audit } = await openWorktrees(['api']);
  await answering(window, 'cleanWorktrees', {}, ['api']);
  expect(audit('refusal')).toMatchObject([{ text: expect.stringContaining('was not removed. In use') }]);
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await eventually(() => expect(window.stateOf('api').status).toBe('closed'));
  await answering(window, 'cleanWorktrees', {}, ['api'], 'Remove');
  expect(audit('removal')).toMatchObject([{ text: `Removed ${folders.api}.` }]);
});
