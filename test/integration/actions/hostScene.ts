import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openMessageFiles } from '../../../extension/messages/messageFile';
import type { AppWindow, PlayedClaude } from '../../support/app';
import { NearHome } from '../../support/hosts';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import { eventually, startTalked } from './scene';

/** A window here, and the host `build` behind a real sshd, with a window of its own in which `api` has had a turn. */
export async function openHostScene({ alerts = false, ...options } = {}) {
  const home = new NearHome();
  const far = await home.farHome('build', options);
  const farWindow = await far.openWindow([far.shop], (ports) => (ports.settings.wantsAlert = () => false));
  const api = await startTalked(farWindow, 'api');
  await home.cli.json('hosts', 'add', 'build');
  const open = () => home.openWindow([home.shop], (ports) => (ports.settings.wantsAlert = () => alerts));
  const window = await open();
  const session = `${api.id}@build`;
  await hostRowShows(window, session, { status: 'idle', staleSince: undefined });
  return { home, far, farWindow, api, window, open, session, ui: window.ui, line: far.line };
}

export const hostRowShows = (window: AppWindow, session: string, fields: object) =>
  eventually(() => expect(window.dashboard.sessions.find(({ id }) => id === session)).toMatchObject(fields));

/** Has it ask to run a command. `decided` is what its hook then prints. */
export async function askToRun(window: AppWindow, agent: PlayedClaude, command: string) {
  agent.write(claude.user('Clean up'), claude.call(command, 'Bash', { command }));
  const decided = agent.runHook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
  decided.catch(() => undefined);
  agent.register({ status: 'waiting', waitingFor: 'permission prompt' });
  const request = await until('the prompt', () => window.dashboard.needs[0].prompts[0].request);
  return { request, decided };
}

/** The texts of all that has been saved for the agents of `shop`. */
export async function repliesIn(window: AppWindow): Promise<string[]> {
  const files = openMessageFiles(window.places.dataFolder, window.reportError);
  return (await files.read(window.workspace('shop').id)).messages.map(({ text }) => text);
}

/** What was sent to a host, and is not known to have arrived or not. */
export const doubtsIn = ({ places }: AppWindow) =>
  JSON.parse(readFileSync(join(places.dataFolder, 'hosts', 'doubts.json'), 'utf8')).doubts;
