import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idOfFile } from '../../../extension/changes/account';
import { claude } from '../../support/transcripts';
import { claudeWritten, EditingClaude, numbered } from '../../support/editing';
import { commit, git, read, write } from '../worktrees/repository';
import {
  answering,
  escapingFirst,
  expectRefusals,
  lastToast,
  makeBusy,
  makeRepository,
  openShop,
  runCli,
  startTalked,
} from './scene';

const FIRST = numbered(20);

/** A past session with two turns, and a line of the user's in the same file. */
async function openEdited() {
  const scene = await openShop();
  const { home } = scene;
  makeRepository(home);
  commit(home.shop, { 'cart.ts': FIRST });
  const agent = new EditingClaude(home.folder, home.shop);
  agent.prompt('Fix the cart').edit('cart.ts', 'line 5', 'five').call('Bash', {});
  agent.prompt('Add a test').write('cart.test.ts', 'test\nit\n');
  write(home.shop, { 'cart.ts': read(home.shop, 'cart.ts').replace('line 15', 'mine') });
  return { ...scene, session: agent.id };
}

test("a session's edits open as a diff: all, a turn's, a file's, or the others", async () => {
  const { home, window, ui, session } = await openEdited();
  await escapingFirst(window, 'showChanges', {}, 'Fix the cart');
  await window.run('showChanges', { session, turn: 2 });
  await window.run('showChanges', { session, file: idOfFile(join(home.shop, 'cart.ts')) });
  await window.run('showChanges', { session, others: true });
  expect(ui.opened.map(({ title, diff }) => [title, diff.length])).toEqual([
    ['Fix the cart (1 shell command not shown)', 2],
    ['Fix the cart, turn 2', 1],
    ['cart.ts · Fix the cart (1 shell command not shown)', 1],
    ['Changes beside those of Fix the cart', 1],
  ]);
  expect(await window.app.pages.readText(ui.opened[0].diff[1].before.key)).toBe(
    FIRST.replace('line 15', 'mine'),
  );
  await window.run('markReviewed', { session, file: join(home.shop, 'cart.ts') });
  await expectRefusals(window, ['showChanges', { session, turn: 3 }, 'There is no turn 3. The last is 2.']);
});

test('its edits are committed under a message that is asked for', async () => {
  const { home, window, ui, session } = await openEdited();
  await escapingFirst(window, 'commitChanges', { session }, 'Fix it');
  expect(ui.asked.at(-1).title).toBe('Commit 2 files +3 −1');
  expect(lastToast(window)).toMatch(/^Committed 2 files \+3 −1 as \w{7}\.$/);
  expect([git(home.shop, 'log', '-1', '--format=%s'), git(home.shop, 'diff', '--numstat')]).toEqual([
    'Fix it',
    '1\t1\tcart.ts',
  ]);
  await expectRefusals(window, ['commitChanges', { session }, 'committed already']);
});

test('a turn is undone, and put back from the toast or the list', async () => {
  const { home, window, ui, session } = await openEdited();
  const has = () => read(home.shop, 'cart.ts').includes('five');
  await escapingFirst(window, 'undoTurn', { session }, '1. Fix the cart');
  expect([has(), lastToast(window)]).toEqual([
    false,
    expect.stringContaining('is undone. 1 shell command ran'),
  ]);
  await expectRefusals(window, ['undoTurn', { session, turn: 1 }, 'undone already']);
  await ui.press('Put Back');
  expect(has()).toBe(true);
  await window.run('undoTurn', { session, turn: 1 });
  await answering(window, 'undoTurn', { session }, '1. Fix the cart');
  expect(has()).toBe(true);
});

test("a terminal's agent is found by its name, and a turn that is not over stays", async () => {
  const { home, window } = await openShop();
  const agent = await startTalked(window, 'api');
  await window.run('showChanges', { terminal: 'api' });
  expect(lastToast(window)).toBe('"api" has no edits to show.');
  write(home.shop, { 'a.txt': 'a\n' });
  const toolUseResult = claudeWritten(join(home.shop, 'a.txt'), undefined, 'a\n');
  agent.write(claude.call('c', 'Write', {}), { ...claude.result('c', 'Done'), toolUseResult });
  await makeBusy(window, 'api', agent);
  await expectRefusals(window, ['undoTurn', { terminal: 'api', turn: 1 }, 'Turn 1 is not over.']);
  expect(JSON.parse(await runCli(home, 'changes', ' API ', '--json')).files).toEqual([
    { path: 'a.txt', added: 1, removed: 0 },
  ]);
  await expect(runCli(home, 'changes', 'api', '--undo')).rejects.toMatchObject({ code: 1 });
});

test('the command line lists, undoes, puts back and commits', async () => {
  const { home, session } = await openEdited();
  const run = (...args: string[]) => runCli(home, 'changes', session.slice(0, 8), ...args);
  const json = async (...args: string[]) => JSON.parse(await run(...args, '--json'));
  const [cart, spec] = [
    { path: 'cart.ts', added: 1, removed: 1 },
    { path: 'cart.test.ts', added: 2, removed: 0 },
  ];
  expect(await json()).toMatchObject({ files: [spec, cart], shellCommands: 1, otherFiles: ['cart.ts'] });
  expect(await run()).toMatch(
    /\+1 +−1 +cart\.ts\n\nTurn 1 +1 file \+1 −1 +Fix the cart\n.*\n\n2 files \+3 −1\.\n1 shell command ran/,
  );
  expect(await json('--undo')).toEqual({ files: [spec], shellCommands: 0, turn: 2 });
  expect((await json()).files).toEqual([cart]);
  expect(await run('--redo')).toContain('Turn 2 is back in the files.');
  expect(await json('--turn', '2', '--commit', 'Test it')).toMatchObject({
    files: [spec],
    commit: expect.stringMatching(/^\w{40}$/),
  });
  expect(git(home.shop, 'status', '--short')).toBe('M cart.ts');

  write(home.shop, { 'cart.ts': FIRST.replace('line 5', 'mine') });
  const { code, stdout, stderr } = await run('--turn', '1', '--undo', '--json').catch((error) => error);
  expect([code, JSON.parse(stdout).refused]).toEqual([
    1,
    [{ path: 'cart.ts', turn: 1, reason: expect.stringContaining('changed since') }],
  ]);
  expect(stderr).toContain('Nothing was undone. cart.ts, turn 1');
  for (const wrong of [
    ['--turn', '0'],
    ['--undo', '--commit', 'Both'],
    ['--commit', ' '],
  ])
    await expect(run(...wrong)).rejects.toMatchObject({ code: 2 });
});
