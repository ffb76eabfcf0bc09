import { join } from 'node:path';
import { TrustedCommands } from '../../../extension/terminals/startCommands/trust';
import type { PlayedClaude } from '../../support/app';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import { makeRepository, openScene, startTalked } from '../actions/scene';
import { scratchesOf } from '../worktrees/checker';
import { read } from '../worktrees/repository';

/** A repository with a check command, and an agent in a worktree for each name. */
export async function openWorktrees(
  names: string[],
  command = '',
  { trusted = true, role = undefined } = {},
) {
  const { home, window: first } = await openScene();
  await first.shutDown();
  const window = await home.openWindow([home.shop], ({ settings }) => {
    settings.wantsAlert = () => false;
    settings.checkFor = () => ({ command, seconds: 60 });
  });
  const { dataFolder } = window.places;
  makeRepository(home);
  if (trusted) await new TrustedCommands(dataFolder).add({ command, folder: home.shop });
  await window.run('createWorkspace', { name: 'shop' });
  if (role) await window.run('addRole', { name: role, kind: 'worker' });
  const [agents, folders] = [{} as Record<string, PlayedClaude>, {} as Record<string, string>];
  for (const name of names) {
    agents[name] = await startTalked(window, name, { worktree: name, role });
    agents[name].register({ statusUpdatedAt: 0 });
    folders[name] = window.terminal(name).cwd;
  }
  const { id } = window.workspace('shop');
  const audit = (event: string, log = id) =>
    read(dataFolder, 'orch', log, 'audit.log')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.event === event);
  const messages = () => JSON.parse(read(dataFolder, 'orch', id, 'messages.json')).messages;
  /** Takes the agent's next message, and resolves with it once it counts as delivered. */
  async function receive(name: string): Promise<string> {
    const text = await agents[name].takeMessage();
    const { id: sent } = messages().find(({ state, toName }) => state === 'sent' && toName === name);
    agents[name].write(claude.user(text), claude.reply('Noted', { stop_reason: 'end_turn' }));
    await until('the delivery', () => messages().find((each) => each.id === sent).deliveredAt);
    return text;
  }
  const inHome = (name: string) => join(home.folder, name);
  const left = () => scratchesOf(home.shop, dataFolder);
  return { home, window, ui: window.ui, agents, folders, audit, messages, receive, inHome, left };
}

/** With the orchestrator `lead`, which is in mid-turn. */
export async function openCheckedTeam(names: string[], command = '', trusted = true) {
  const scene = await openWorktrees(names, command, { trusted, role: 'builder' });
  const { window, agents, receive } = scene;
  await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
  const lead = (agents.lead = await startTalked(window, 'lead', { role: 'lead' }));
  lead.register({ status: 'busy' });
  window.sidebar.send({ type: 'showTeams', shown: true });
  const dispatch = async (agent: string, task: string, after?: string[]): Promise<string> =>
    (await lead.callTool('dispatch', { agent, task, after })).dispatch_id;
  async function give(agent: string, task = 'Build it') {
    const id = await dispatch(agent, task);
    await receive(agent);
    return id;
  }
  const report = (name: string, id: string, outcome = 'succeeded', summary = 'Built') =>
    agents[name].callTool('report_done', { dispatch_id: id, outcome, summary, files: [] });
  const wait = async (id: string, seconds = 30) =>
    (await lead.callTool('wait', { dispatch_ids: [id], timeout_seconds: seconds })).dispatches[0];
  return { ...scene, lead, dispatch, give, report, wait };
}
