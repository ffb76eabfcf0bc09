import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { expectedTranscript } from '../../../extension/agents/claude/transcript';
import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { type AppWindow, PlayedClaude, ScratchHome } from '../../support/app';
import { CLI } from '../../support/cli';
import { FakeTabs } from '../../support/fakes/tabs';
import { claude, jsonLines, writeOld } from '../../support/transcripts';
import { until } from '../../support/until';
import { commit, git, read, write } from '../worktrees/repository';

/** Waits until the assertions hold. */
export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 20_000, interval: 25 });

/** One window, with alerts off, since those come at a time of their own. */
export async function openScene(setUp?: Parameters<ScratchHome['openWindow']>[1]) {
  const home = new ScratchHome();
  // Git and the agents' own commands get this process's environment.
  for (const name of Object.keys(process.env))
    if (/^(GIT_|CLAUDE|CODEX|XDG_)/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(home.env)) vi.stubEnv(name, value);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const window = await home.openWindow([home.shop], (ports) => {
    ports.settings.wantsAlert = () => false;
    setUp?.(ports);
  });
  return { home, window, ui: window.ui };
}

/** With the workspace `shop`, and in it an open plain terminal for each name. */
export async function openShop(...names: string[]) {
  const scene = await openScene();
  await scene.window.run('createWorkspace', { name: 'shop' });
  for (const name of names) await scene.window.run('newPlainTerminal', { cwd: scene.home.shop, name });
  return scene;
}

export function makeRepository({ folder, shop }: ScratchHome): void {
  write(folder, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  git(shop, 'init', '-b', 'main');
  commit(shop, { 'README.md': 'Shop\n' });
}

export function makeFolder(home: ScratchHome, name: string): string {
  mkdirSync(join(home.folder, name), { recursive: true });
  return join(home.folder, name);
}

/** A conversation that ended long ago. */
export function writePast(home: ScratchHome, title: string, cwd = home.shop) {
  const id = randomUUID();
  const records = [claude.user(title), claude.reply('Done.')].map((each) => ({
    ...each,
    cwd,
    sessionId: id,
  }));
  return { id, file: writeOld(expectedTranscript(home.claudeFolder, cwd, id), jsonLines(records)) };
}

/** A conversation that has just ended, which a snapshot takes. Returns its id. */
export function writeRecent(home: ScratchHome, title: string, cwd = home.shop): string {
  const { id, file } = writePast(home, title, cwd);
  const time = new Date(Date.now() - 10 * 60_000);
  writeFileSync(file, read(file).replaceAll(/(?<="timestamp":")[^"]*/g, time.toISOString()));
  utimesSync(file, time, time);
  return id;
}

export function standInFor(home: ScratchHome, agent: string, script: string): void {
  writeFileSync(join(home.folder, 'bin', agent), `#!/bin/sh\n${script}\n`);
}

export { CLI };

export async function runCli(home: ScratchHome, ...args: string[]): Promise<string> {
  const { env } = home;
  return (await promisify(execFile)(process.execPath, [CLI, ...args], { env, cwd: home.shop })).stdout;
}

export const teamOf = (window: AppWindow) => window.dashboard.teams[0];
export const cardOf = (window: AppWindow, name = 'shop') =>
  window.dashboard.workspaces.find((card) => card.name === name);
export const rowOf = (window: AppWindow, name: string) =>
  window.dashboard.workspaces.flatMap(({ terminals }) => terminals).find((row) => row.name === name);
export const sessionRowOf = (window: AppWindow, id: string) =>
  window.dashboard.sessions.find((row) => row.id === id);
export const tabOf = (window: AppWindow, name: string) => window.tabs.all().find((tab) => tab.name === name);
export const openTabs = (window: AppWindow) => window.tabs.all().map(({ name }) => name);
export const namesIn = (window: AppWindow, workspace = 'shop') =>
  window.workspace(workspace).terminals.map(({ name }) => name);
export const lastToast = (window: AppWindow) => window.ui.toasts.at(-1)?.message;

export const rowShows = (window: AppWindow, name: string, fields: object) =>
  eventually(() => expect(rowOf(window, name)).toMatchObject(fields));

/** A Claude that has finished one turn, and so has a conversation to come back to. */
export async function startTalked(window: AppWindow, name: string, argument = {}) {
  const agent = await window.startClaude(name, argument);
  agent.write(claude.user(`Work on ${name}`), claude.reply('Done.'));
  await until(`the conversation of ${name}`, () => window.terminal(name).session?.recorded);
  await rowShows(window, name, { status: 'idle', sessionId: agent.id });
  return agent;
}

/** A Claude in a shell that no window has, as in tmux. */
export async function startOutside(home: ScratchHome, window: AppWindow, id: string = randomUUID()) {
  const tab = new FakeTabs(home.env).open({ name: 'outside', cwd: home.shop });
  onTestFinished(() => tab.close());
  tab.type(`exec ../bin/claude --resume ${id}`);
  await eventually(() => expect(sessionRowOf(window, id)).toMatchObject({ where: 'outside terminal' }));
  return new PlayedClaude(home, id, tab.shell.pid);
}

/** With the orchestrator `lead` and the worker `api`, and the Teams tab showing. */
export async function openTeam() {
  const scene = await openShop();
  const { window } = scene;
  await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
  await window.run('addRole', { name: 'builder', kind: 'worker' });
  const lead = await window.startClaude('lead', { role: 'lead' });
  const api = await startTalked(window, 'api', { role: 'builder' });
  window.sidebar.send({ type: 'showTeams', shown: true });
  return { ...scene, lead, api };
}

/** Deletes the transcript, once we have our copy of it. */
export async function deleteAsClaudeWould(window: AppWindow, agent: PlayedClaude) {
  await until('a kept copy', () => new KeptCopies(window.places.dataFolder).sizeOf(agent.id));
  rmSync(agent.transcript);
}

/** The Claude that has taken the place of `before`. */
export const successorOf = (window: AppWindow, name: string, before: PlayedClaude) =>
  until(`another Claude in ${name}`, async () => {
    const next = await window.claudeIn(name);
    return next.pid !== before.pid && next;
  });

export async function makeBusy(window: AppWindow, name: string, agent: PlayedClaude) {
  agent.register({ status: 'busy' });
  await rowShows(window, name, { status: 'working' });
}

export async function makeWait(window: AppWindow, name: string, agent: PlayedClaude) {
  agent.register({ status: 'waiting', waitingFor: 'permission prompt' });
  await rowShows(window, name, { status: 'waiting' });
}

/** Runs an action with these answers, all of which it has to ask for. */
export async function answering(window: AppWindow, name: string, argument: object, ...answers) {
  window.ui.willAnswer(...answers);
  await window.run(name, argument);
  expect(window.ui.unusedAnswers, `questions that ${name} did not ask`).toBe(0);
}

/** Presses Escape after these answers, which has to change nothing. */
export async function expectEscape(window: AppWindow, name: string, argument: object, ...answers) {
  const before = effectsIn(window);
  await answering(window, name, argument, ...answers, undefined);
  expect(effectsIn(window), `Escape at question ${answers.length + 1} of ${name}`).toEqual(before);
}

/** Presses Escape at each question in turn, and then gives all the answers. */
export async function escapingFirst(window: AppWindow, name: string, argument: object, ...answers) {
  for (const given of answers.keys()) await expectEscape(window, name, argument, ...answers.slice(0, given));
  await answering(window, name, argument, ...answers);
}

/** Each case is an action, its argument and what it says. None may change anything. */
export async function expectRefusals(window: AppWindow, ...cases: [string, object, string][]) {
  const before = effectsIn(window);
  for (const [name, argument, words] of cases) {
    await expect(window.run(name, argument), name).rejects.toThrow(words);
    expect(effectsIn(window), `the refusal of ${name}`).toEqual(before);
  }
}

/** Leaves out what the app goes on noting by itself, such as times. */
function effectsIn({ app, tabs, frames, ui, editor }: AppWindow) {
  return structuredClone({
    workspaces: app.store.workspaces.map(
      ({ name, muted, roles, terminalLocation, keepAlive, terminals }) => ({
        ...{ name, muted, roles, terminalLocation, keepAlive },
        terminals: terminals.map((each) => [
          each.name,
          each.kind,
          each.roleId,
          each.asleep,
          each.startCommand,
          each.session?.id,
        ]),
      }),
    ),
    tabs: tabs.ever.map(({ closed, typed }) => ({ closed, typed })),
    pages: frames.tabs.length,
    shown: [ui.toasts.map(({ message }) => message), ui.opened, ui.clipboard],
    files: editor.open.flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => !name.startsWith('.git')),
    ),
  });
}
