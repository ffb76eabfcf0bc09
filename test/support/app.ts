import { execFile } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { expectedTranscript } from '../../extension/agents/claude/transcript';
import { createApp } from '../../extension/app/createApp';
import { callHost } from '../../extension/mcp/hostLink';
import type { PageState } from '../../shared/protocol';
import { FakeFrame, fakePorts, placesIn } from './fakes/ports';
import type { FakeTab, FakeTabs } from './fakes/tabs';
import { Held } from './machine/held';
import { jsonLines } from './transcripts';
import { until } from './until';

/** It records its command line and registers as Claude does. The test plays the rest. */
const CLAUDE = `#!/bin/sh
case "$*" in --version) exec echo '2.1.0 (Claude Code)' ;; *'plugin list') exit ;; esac
printf '%s\\0' "$@" > "$HOME/started/$$"
while [ $# -gt 0 ]; do case $1 in --session-id | --resume) id=$2 ;; esac; shift; done
while [ -f "$HOME/hold" ]; do sleep 0.1; done
now=$(date +%s)000
printf '{"pid":%s,"sessionId":"%s","cwd":"%s","startedAt":%s,"statusUpdatedAt":%s,"status":"idle"}' \\
  $$ "$id" "$PWD" "$now" "$now" > "$HOME/.claude/sessions/$$.json"
while [ -d "$HOME" ]; do sleep 1; done
`;

const CODEX = `#!/bin/sh
case "$*" in --version) exec echo 'codex-cli 0.1.0' ;; *--help) exit ;; esac
printf '%s\\0' "$@" > "$HOME/started/$$"
while [ -d "$HOME" ]; do sleep 1; done
`;

export type AppWindow = Awaited<ReturnType<ScratchHome['openWindow']>>;

/** A user's home, in which windows run the real app on fake ports. It is cleared away after the test. */
export class ScratchHome {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-')));
  /** The stand-ins come first, for the command line, which has no settings to name them. */
  readonly env = {
    PATH: `${join(this.folder, 'bin')}:${process.env.PATH}`,
    HOME: this.folder,
    LANG: 'C.UTF-8',
  };
  readonly claudeFolder = join(this.folder, '.claude');
  /** The folder that a window has open. */
  readonly shop = join(this.folder, 'shop');
  readonly held = new Held(join(this.folder, '.ai-workspace'));
  readonly #windows = new Set<{ shutDown(): Promise<void> }>();
  readonly #tabs: FakeTabs[] = [];

  constructor() {
    for (const name of ['bin', 'started', 'shop', '.claude/sessions'])
      mkdirSync(join(this.folder, name), { recursive: true });
    writeFileSync(join(this.folder, 'bin', 'claude'), CLAUDE, { mode: 0o755 });
    writeFileSync(join(this.folder, 'bin', 'codex'), CODEX, { mode: 0o755 });
    onTestFinished(async () => {
      await Promise.all([...this.#windows].map((window) => window.shutDown()));
      for (const tab of this.#tabs.flatMap((tabs) => tabs.all())) tab.close();
      if (existsSync(join(this.held.dataFolder, 'bin', 'builds'))) await this.held.killAll();
      await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  /** `setUp` may change the ports before the app starts. */
  async openWindow(folders = [this.shop], setUp?: (ports: ReturnType<typeof fakePorts>) => void) {
    const ports = fakePorts(this.env, folders);
    // Never the agents that this machine may have.
    ports.settings.executableOf = (agent) => join(this.folder, 'bin', agent);
    setUp?.(ports);
    this.#tabs.push(ports.tabs);
    const places = placesIn(this.folder, this.env);
    const app = await createApp(ports, places);
    ports.ui.app = app;
    const sidebar = new FakeFrame('dashboard', '');
    await app.pages.showDashboardIn(sidebar);
    sidebar.send({ type: 'ready' });

    const window = {
      ...ports,
      app,
      places,
      sidebar,
      dashboard: sidebar.state as PageState,
      /** As a program calls it: a refusal rejects. */
      run: (name: string, argument = {}) => app.actions.run(name, argument),
      /** As a menu calls it: a refusal is a toast. */
      click: (name: string, target = {}) => app.actions.click(name, target),
      workspace: (name: string) => app.store.workspaces.find((each) => each.name === name),
      terminal: (name: string) =>
        app.store.workspaces.flatMap(({ terminals }) => terminals).find((each) => each.name === name),
      stateOf: (name: string) => app.agentStates.ofTerminal(window.terminal(name).id),

      /** Opens a Claude terminal in the workspace `shop`, which it makes if need be, and waits for its session. */
      startClaude: async (name: string, argument = {}) => {
        if (!window.workspace('shop')) await window.run('createWorkspace', { name: 'shop' });
        await window.run('newClaudeTerminal', { workspace: 'shop', cwd: this.shop, name, ...argument });
        return window.claudeIn(name);
      },

      claudeIn: async (name: string) => {
        const { id, owner } = await until(`a session in ${name}`, () => window.stateOf(name)?.session);
        return new PlayedClaude(this, id, owner.pid);
      },

      /** Its shells live on, as when a window is closed. */
      shutDown: async () => {
        if (!this.#windows.delete(window)) return;
        sidebar.close();
        await app.shutDown();
      },

      /** The window that takes its place. With `keepsTabs` off, the test hands the tabs over itself. */
      reload: async (keepsTabs = true) => {
        await window.shutDown();
        return this.openWindow(folders, (next) => {
          setUp?.(next);
          if (keepsTabs) ports.tabs.all().forEach((tab: FakeTab) => next.tabs.revive(tab));
        });
      },
    };
    this.#windows.add(window);
    return window;
  }

  /** Until the answer is called, a Claude that starts does not register, as at its trust dialog. */
  holdAgents(): () => Promise<void> {
    writeFileSync(join(this.folder, 'hold'), '');
    return () => rm(join(this.folder, 'hold'));
  }
}

/** Writes what a running Claude would. */
export class PlayedClaude {
  readonly #registry: string;

  constructor(
    private readonly home: ScratchHome,
    readonly id: string,
    readonly pid: number,
  ) {
    this.#registry = join(home.claudeFolder, 'sessions', `${pid}.json`);
  }

  get args(): string[] {
    return readFileSync(join(this.home.folder, 'started', String(this.pid)), 'utf8')
      .split('\0')
      .slice(0, -1);
  }

  get transcript(): string {
    return expectedTranscript(this.home.claudeFolder, this.#record().cwd, this.id);
  }

  /** Such as `{ status: 'waiting', waitingFor: 'permission prompt' }`. */
  register(fields: object): void {
    const record = { ...this.#record(), waitingFor: undefined, statusUpdatedAt: Date.now(), ...fields };
    writeFileSync(this.#registry, JSON.stringify(record));
  }

  /** Adds records of `transcripts.ts`, dated now. */
  write(...records: object[]): void {
    const now = { sessionId: this.id, cwd: this.#record().cwd, timestamp: new Date().toISOString() };
    mkdirSync(dirname(this.transcript), { recursive: true });
    appendFileSync(this.transcript, jsonLines(records.map((record) => ({ ...record, ...now }))));
  }

  /** Does what the inbox hook does, and returns the message. It is not in the transcript yet. */
  async takeMessage(): Promise<string> {
    const inbox = join(this.#extras(), 'inbox');
    const name = await until('a message', () => readdirSync(inbox).find((each) => each.endsWith('.txt')));
    const text = readFileSync(join(inbox, name), 'utf8');
    await rm(join(inbox, name));
    return text;
  }

  /** Runs our hook for an event, such as `Stop`, and returns what it prints. */
  async runHook(event: string, input: object): Promise<string> {
    const { hooks } = JSON.parse(readFileSync(join(this.#extras(), 'hooks', 'hooks.json'), 'utf8'));
    const env = { ...this.home.env, CLAUDE_PLUGIN_ROOT: this.#extras(), CLAUDE_PID: String(this.pid) };
    const running = promisify(execFile)('/bin/sh', ['-c', hooks[event].at(-1).hooks[0].command], { env });
    running.child.stdin.end(JSON.stringify({ session_id: this.id, hook_event_name: event, ...input }));
    return (await running).stdout;
  }

  /** Calls a tool of its role, as its tool server would. A refusal rejects. */
  async callTool(tool: string, input: object = {}) {
    const file = this.args.find((arg) => arg.startsWith('--mcp-config=')).replace('--mcp-config=', '');
    const { env } = JSON.parse(readFileSync(file, 'utf8')).mcpServers.workspace_team;
    const identity = {
      dataFolder: env.AI_WORKSPACE_HOME,
      terminalId: env.AI_WORKSPACE_TERMINAL,
      token: env.AI_WORKSPACE_TOKEN,
    };
    const { refused, text } = await callHost(identity, tool, input, new AbortController().signal);
    if (refused) throw new Error(text);
    return JSON.parse(text);
  }

  kill(): void {
    process.kill(this.pid, 'SIGKILL');
  }

  #extras(): string {
    return this.args
      .map((arg) => arg.replace('--plugin-dir=', ''))
      .find((arg) => existsSync(join(arg, 'inbox')));
  }

  #record() {
    return JSON.parse(readFileSync(this.#registry, 'utf8'));
  }
}
