import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { claude } from '../../support/transcripts';
import {
  eventually,
  makeBusy,
  makeRepository,
  openScene,
  rowOf,
  sessionRowOf,
  startOutside,
  startTalked,
} from '../actions/scene';
import { write } from '../worktrees/repository';
import { countGit, running, turn, writeEnded, writeSubagent, writing } from './editing';

test('rows follow the edits of live sessions and their subagents, and that costs no git process', async () => {
  const { home, window } = await openScene();
  makeRepository(home);
  const [ours, quiet] = [await startTalked(window, 'api'), await startTalked(window, 'quiet')];
  const byHand = await startOutside(home, window);
  const past = writeEnded(home, turn('Old', writing(join(home.shop, 'old.ts'), 'a\n')));
  const gitRuns = countGit(home);
  const shows = (tallies: object) =>
    eventually(() => expect(window.dashboard.tallies).toMatchObject(tallies));

  quiet.write(...turn('Look', running('ls')));
  ours.write(...turn('Mend', writing(join(home.shop, 'README.md'), 'Store\nOpen\n'), running('make')));
  byHand.write(...turn('Add', writing(join(home.shop, 'pay.ts'), 'a\nb\nc\n')));
  await shows({
    [ours.id]: { files: 1, added: 2, removed: 1, shellCommands: 1 },
    [byHand.id]: { files: 1, added: 3, removed: 0, shellCommands: 0 },
  });

  await makeBusy(window, 'api', ours);
  const subagent = writeSubagent(ours, writing(join(home.shop, 'cart.ts'), 'a\n'));
  await shows({ [ours.id]: { files: 2, added: 3 } });

  window.sidebar.send({ type: 'showTallies', sessions: [quiet.id, subagent, past] });
  await shows({ [past]: { files: 1 } });
  expect(Object.keys(window.dashboard.tallies).sort()).toEqual([ours.id, byHand.id, past].sort());
  expect([gitRuns(), window.errors]).toEqual([[], []]);

  await window.run('showChanges', { session: past, others: true });
  expect(gitRuns(), 'what shows that a run would have been seen').not.toEqual([]);
});

test('a session that is not live is counted only while its row is in sight', async () => {
  const { home, window } = await openScene();
  const [first, second] = ['a', 'b'].map((name) =>
    writeEnded(home, turn(name, writing(join(home.shop, name), 'x\n'))),
  );
  window.sidebar.send({ type: 'showHistory', shown: true });
  window.sidebar.send({ type: 'showTallies', sessions: ['no-such-session', first] });
  await eventually(() => expect(window.dashboard.history.count).toBe(2));
  await eventually(() => expect(Object.keys(window.dashboard.tallies)).toEqual([first]));
  window.sidebar.send({ type: 'showTallies', sessions: [second] });
  await eventually(() => expect(Object.keys(window.dashboard.tallies)).toEqual([first, second]));
  expect(window.errors).toEqual([]);
});

test('a row that closes keeps its count, with the edits of its last moment', async () => {
  const { home, window } = await openScene();
  const agent = await startTalked(window, 'api');
  window.sidebar.send({ type: 'showTallies', sessions: [agent.id] });
  agent.write(...turn('One', writing(join(home.shop, 'a'), 'x\n')));
  await eventually(() => expect(window.dashboard.tallies[agent.id].files).toBe(1));
  agent.write(...turn('Two', writing(join(home.shop, 'b'), 'x\n')));
  agent.kill();
  await eventually(() => expect(sessionRowOf(window, agent.id)).toBeUndefined());
  await eventually(() => expect(window.dashboard.tallies[agent.id].files).toBe(2));
});

test('the Changes pane follows while it is on screen, and runs no git while it is not', async () => {
  const { home, window } = await openScene();
  makeRepository(home);
  const agent = await startTalked(window, 'api');
  const gitRuns = countGit(home);
  agent.write(...turn('Add the cart', writing(join(home.shop, 'cart.ts'), 'a\n'), running('make')));
  write(home.shop, { 'mine.txt': 'x\n' });
  await window.run('openTranscript', { session: agent.id });
  const [tab] = window.frames.tabs;
  const ask = (intent: object) => tab.send({ type: 'changes', intent });
  const shows = (changes: object) => eventually(() => expect(tab.state.changes).toMatchObject(changes));
  tab.send({ type: 'ready' });
  await shows({ count: 1, listing: null });
  expect(gitRuns()).toEqual([]);

  ask({ does: 'show' });
  await shows({ listing: { files: [{ path: 'cart.ts' }], shellCommands: 1, otherFiles: ['mine.txt'] } });
  agent.write(...turn('Add payment', writing(join(home.shop, 'pay.ts'), 'a\n')));
  await shows({ count: 2, listing: { turns: [{ prompt: 'Add the cart' }, { prompt: 'Add payment' }] } });

  const cart = () => tab.state.changes.listing.files.find(({ path }) => path === 'cart.ts');
  ask({ does: 'markReviewed', file: cart().id, reviewed: true });
  expect(cart().isReviewed, 'at once').toBe(true);
  ask({ does: 'showChanges', file: cart().id });
  await eventually(() => expect(window.ui.opened.at(-1)).toMatchObject({ session: agent.id }));
  await sleep(1000);
  expect(cart().isReviewed, 'once it is saved').toBe(true);
  agent.write(...turn('More', writing(join(home.shop, 'cart.ts'), 'a\nb\n')));
  await eventually(() => expect(cart()).toMatchObject({ isReviewed: false, added: 2 }));

  tab.visible = false;
  tab.visibilityChanged.fire();
  await sleep(1000);
  const before = gitRuns().length;
  agent.write(...turn('Add tax', writing(join(home.shop, 'tax.ts'), 'a\n')));
  await eventually(() => expect(window.dashboard.tallies[agent.id].files).toBe(3));
  await sleep(1000);
  expect([gitRuns().length, window.errors]).toEqual([before, []]);
});

test('a reply behind the Changes tab stays unread', async () => {
  const { window } = await openScene();
  const agent = await startTalked(window, 'api');
  const select = (isCovered: boolean) =>
    window.sidebar.send({ type: 'select', terminal: rowOf(window, 'api').id, isCovered });
  select(true);
  await eventually(() => expect(window.dashboard.transcript.header.id).toBe(agent.id));
  agent.write(claude.user('Again'), claude.reply('Done again.'));
  await eventually(() => expect(rowOf(window, 'api').said).toBe('Done again.'));
  expect(window.dashboard.marks[agent.id]).toMatchObject({ unread: true });
  select(false);
  await eventually(() => expect(window.dashboard.marks[agent.id]).toBeUndefined());
});
