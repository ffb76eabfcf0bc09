import { join } from 'node:path';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import { recorded, writeCopilot } from '../../support/copilotEvents';
import { expectRefusals, openScene } from '../actions/scene';

test('a fork of a Copilot session is refused before anything is asked or opened', async () => {
  const { home, window } = await openScene();
  writeCopilot(join(home.env.HOME!, '.copilot'), uuid('a'), recorded('dialogs'));
  const refusal = 'Copilot forks a session only from inside it. Type /fork in its terminal.';
  await expectRefusals(window, ['forkSession', { session: uuid('a') }, refusal]);
  expect(window.tabs.all()).toEqual([]);
});
