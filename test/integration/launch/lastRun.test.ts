import { expect, it } from 'vitest';
import { asItLastRan } from '../../../extension/launch/lastRun';
import { agentTerminal, scratchFolder } from '../../support/builders';

const through = (url: string, at: number) => ({
  at,
  variables: { ANTHROPIC_BASE_URL: url },
  sawEnvironment: true,
});

it.each([
  ['it has run elsewhere since', through('ours', 1), 'past'],
  ['the terminal has started it since', through('ours', 9), 'ours'],
  ['the terminal has been given it by hand', { at: 9 }, 'past'],
  ['the terminal is of the first release', undefined, 'past'],
])('takes the right endpoint where %s', async (_, startedWith, expected) => {
  const terminal = await asItLastRan(
    agentTerminal('a', { startedWith }),
    {},
    { startedWith: through('past', 5) },
  );
  expect(terminal.startedWith.variables).toEqual({ ANTHROPIC_BASE_URL: expected });
});

it.each([
  ['a move', 1, 5, undefined, 'moved'],
  ['a move before the terminal started it', 6, 5, undefined, 'saved'],
  ['a run in another folder after the move', 1, 5, 7, 'ran'],
  ['a move after the last run that was seen', 1, 5, 3, 'moved'],
])('goes by the newest folder: %s', async (_, startedAt, movedAt, ranAt, expected) => {
  const folders = { saved: scratchFolder(), moved: scratchFolder(), ran: scratchFolder() };
  const terminal = await asItLastRan(
    agentTerminal('a', { cwd: folders.saved, startedWith: { at: startedAt } }),
    { folder: { value: folders.moved, at: movedAt } },
    ranAt && { startedWith: { at: 0 }, folder: { value: folders.ran, at: ranAt } },
  );
  expect(terminal.cwd).toBe(folders[expected]);
});

it('stays where it is if the last folder is gone, and knows a mode that another terminal showed', async () => {
  const [cwd, shownMode] = [scratchFolder(), { value: 'plan', at: 5 }];
  const past = { startedWith: { at: 0 }, folder: { value: '/gone', at: 5 }, shownMode };
  expect(await asItLastRan(agentTerminal('a', { cwd }), {}, past)).toMatchObject({ cwd, shownMode });
});
