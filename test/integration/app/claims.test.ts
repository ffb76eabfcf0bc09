import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  answering,
  openScene,
  openTabs,
  rowShows,
  standInFor,
  startOutside,
  startTalked,
} from '../actions/scene';

test('a conversation that is slow to start stays claimed, whatever else runs on the machine', async () => {
  const { home, window } = await openScene();
  const { id } = await startTalked(window, 'api');
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'api', { status: 'closed' });
  await window.run('createWorkspace', { name: 'blog' });
  await window.run('addSessionToWorkspace', { session: id, workspace: 'blog' });
  await startOutside(home, window);
  // Behind a wrapper, as in its first moment, no process has the agent's name.
  copyFileSync(join(home.folder, 'bin/claude'), join(home.folder, 'bin/wrapped'));
  standInFor(home, 'claude', 'exec sh "$HOME/bin/wrapped" "$@"');
  home.holdAgents();
  const [first, second] = ['shop', 'blog'].map((name) => window.workspace(name).terminals[0].id);
  await window.run('activateTerminal', { terminal: first });

  const other = await home.openWindow([]);
  // Nothing shows that a claim has stayed, and its loss would be published within half a second.
  await delay(1000);
  await other.run('activateTerminal', { terminal: second });
  expect(openTabs(other)).toEqual([]);
});
