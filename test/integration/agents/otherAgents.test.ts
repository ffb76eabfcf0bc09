import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agents, defaultAgent, terminalAgents } from '../../../extension/agents';
import { ScratchHome } from '../../support/app';
import { agentTerminal, plainTerminal, workspace } from '../../support/builders';
import { placesIn } from '../../support/fakes/ports';
import { until } from '../../support/until';

/** A workspace as a later release would save it. */
async function withUnknownAgent() {
  const home = new ScratchHome();
  const later = agentTerminal('later', {
    agent: 'laterOne',
    cwd: home.shop,
    session: { id: 'ses_AbC123', recorded: true },
    flags: ['--its-own'],
  });
  const file = join(placesIn(home.folder).dataFolder, 'workspaces', 'shop.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(workspace('shop', [later, plainTerminal('dev', { cwd: home.shop })])));
  const stored = () => JSON.parse(readFileSync(file, 'utf8')).terminals.find(({ id }) => id === 'later');
  return { window: await home.openWindow(), later, stored };
}

test('the row of an unknown agent is shown as such and kept, and the rest of its workspace works', async () => {
  const { window, later, stored } = await withUnknownAgent();

  await window.run('activateWorkspace', { workspace: 'shop' });
  await window.startClaude('api');
  await window.run('takeSnapshot');
  await window.shutDown();

  expect(window.dashboard.notices).toEqual([]);
  expect(window.dashboard.workspaces[0].terminals[0]).toMatchObject({
    agent: { id: 'laterOne', label: 'laterOne', icon: 'question' },
    sessionId: 'ses_AbC123',
    status: 'closed',
    hint: 'unknown agent',
    menu: { conditions: { canOpen: false, canReply: false, editable: true } },
  });
  expect(window.tabs.all().map(({ name }) => name)).toEqual(['dev', 'api']);
  expect(stored()).toMatchObject(later);
  expect(window.errors).toEqual([]);
});

test('asking for an unknown agent is refused with the reason', async () => {
  const { window, later, stored } = await withUnknownAgent();

  await window.run('activateTerminal', { terminal: 'later' });
  await until('the report', () => window.ui.toasts.length > 0);

  expect(window.ui.toasts[0].message).toContain(
    'This version of AI Workspace cannot start the agent "laterOne".',
  );
  await expect(window.run('reply', { terminal: 'later', text: 'go' })).rejects.toThrow(
    'laterOne cannot be sent messages.',
  );
  await expect(window.run('assignRole', { terminal: 'later' })).rejects.toThrow(
    'laterOne cannot be given a role.',
  );
  expect(window.tabs.ever).toEqual([]);
  expect(stored()).toMatchObject(later);
});

test('an agent with no optional capability needs only its descriptor to be started and resumed', async () => {
  const home = new ScratchHome();
  const { screen, extras, inbox, prompts, expiry, plugins, app, ...basics } = defaultAgent;
  const third = {
    ...basics,
    id: 'myAgent',
    label: 'Mine',
    defaultHomeName: '.mine',
    homeVariable: 'MINE_HOME',
    openHome: () => ({
      scan: async () => ({ sessions: [], watch: [] }),
      findConversation: async () => ({}),
    }),
  };
  for (const list of [agents, terminalAgents]) {
    list.push(third);
    onTestFinished(() => void list.pop());
  }
  writeFileSync(join(home.folder, 'bin', 'myAgent'), '#!/bin/sh\n', { mode: 0o755 });
  const window = await home.openWindow();
  await window.run('createWorkspace', { name: 'shop' });

  await window.run('newMineTerminal', { workspace: 'shop', cwd: home.shop, name: 'api' });
  const { id, session } = window.terminal('api');
  await expect(window.run('reply', { terminal: id, text: 'go' })).rejects.toThrow(
    'Mine cannot be sent messages.',
  );
  window.ui.willAnswer('Close Workspace');
  await window.run('closeWorkspace', { workspace: 'shop' });
  await window.run('activateWorkspace', { workspace: 'shop' });

  expect(window.dashboard.agents).toContainEqual(
    expect.objectContaining({ command: 'newMineTerminal', installed: true }),
  );
  expect(window.tabs.ever.flatMap(({ typed }) => typed)).toEqual([
    expect.stringMatching(`myAgent.*--session-id.${session.id}`),
    expect.stringMatching(`myAgent.*--resume.${session.id}`),
  ]);
});
