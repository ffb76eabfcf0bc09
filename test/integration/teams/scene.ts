import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, vi } from 'vitest';
import { agents, kitNameOf } from '../../../extension/agents';
import { expectedTranscript } from '../../../extension/agents/claude/transcript';
import { Emitter } from '../../../extension/system/events';
import { createTeamwork } from '../../../extension/teamwork';
import { PresenceFiles } from '../../../extension/windows/presence';
import { serveRequests, socketPathOf } from '../../../extension/windows/requests';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { agentTerminal, FOLDER, liveSession, runningSession, workspace } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import { derive, inTab } from '../../support/states';
import { until } from '../../support/until';
import { storageWith } from '../workspaces/storage';

const roles = [
  { id: 'boss', name: 'boss', kind: 'orchestrator' },
  { id: 'hand', name: 'hand', kind: 'worker' },
];
const team = (id: string, lead: string, ...workers: string[]) =>
  workspace(
    id,
    [
      agentTerminal(lead, { roleId: 'boss' }),
      ...workers.map((name) => agentTerminal(name, { roleId: 'hand' })),
    ],
    { roles },
  );

/** Two teams, with the real store, socket, tool server, kits and inboxes. The test plays the agents. */
export async function scene() {
  const { folder: storage, open } = await storageWith(
    team('shop', 'lead', 'api', 'ui'),
    team('blog', 'editor', 'writer'),
  );
  const ids = ['lead', 'api', 'ui', 'editor', 'writer'];
  const homeFolder = join(storage, '.claude');
  const changed = new Emitter();
  const statuses = new Map(ids.map((id) => [id, { status: 'idle', since: 0 }]));
  const sessions = new Map();
  const kitOf = (id: string) => join(storage, 'kits', kitNameOf(id));

  /** A window. A later one takes its place, as after a reload. */
  async function openWindow() {
    const { store, reportError } = await open();
    const ofTerminal = (id: string) => {
      const { status, since } = statuses.get(id);
      const activity =
        status === 'interrupted' ? { state: 'idle', cutOffAt: 0 } : { state: status, on: 'permission' };
      const session = sessions.has(id)
        ? [runningSession('', { ...sessions.get(id), activity, activeAt: since })]
        : [];
      return derive({
        workspaces: store.workspaces,
        sessions: session,
        open: session.map(() => inTab(id)),
      }).byTerminal.get(id);
    };
    const wake = vi.fn();
    const teamwork = createTeamwork({
      wake,
      ...{ storage, sharedHome: storage, userHome: storage, platform: process.platform, store, reportError },
      bundleFolder: join(PROJECT_ROOT, 'dist'),
      settings: { usesHooks: () => false, usesThreads: () => false },
      window: new ThisWindow(),
      otherWindows: { holdings: [] },
      questions: { isWindowTrusted: () => false },
      notices: { reported: vi.fn(), offerRestart: vi.fn() },
      installed: { executableOf: async () => 'claude' },
      processes: { commandLine: async () => ids.map(kitOf) },
      agentStates: {
        ofTerminal,
        onDidChange: changed.event,
        get runningHere() {
          return [...sessions.keys()].map(ofTerminal).filter(Boolean);
        },
      },
      liveSessions: {
        refresh: async () => undefined,
        homeIn: (agent, folder) => agents[agent].openHome(folder),
      },
    });
    const id = randomUUID();
    const socket = socketPathOf(id, storage, process.platform);
    const server = await serveRequests(socket, { tool: teamwork.answerToolCall }, reportError);
    const terminals = ids.map((each) => ({ id: each, name: each, running: true }));
    const host = { pid: process.pid, start: 0 };
    await new PresenceFiles(storage).write({
      version: 1,
      id,
      host,
      scope: '',
      updatedAt: Date.now(),
      socket,
      terminals,
      otherShells: [],
    });
    const close = () => [teamwork, server].forEach((each) => each.dispose());
    onTestFinished(close);
    return { ...teamwork, store, close, wake, reportError };
  }

  const window = await openWindow();
  for (const id of ids) {
    await window.roleLaunch.equip(window.store.locate(id).terminal, []);
    sessions.set(id, liveSession(randomUUID(), { homeFolder }));
  }

  async function connect(terminalId: string, overrides = {}) {
    const { command, args, env } = JSON.parse(readFileSync(join(kitOf(terminalId), 'servers.json'), 'utf8'))
      .mcpServers.workspace_team;
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command, args, env: { ...env, HOME: storage, PATH: '', ...overrides } }),
    );
    onTestFinished(() => client.close());
    const call = async (name: string, input = {}) => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      return isError ? { refusal: content[0].text } : JSON.parse(content[0].text);
    };
    return Object.assign(call, {
      tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    });
  }

  const inbox = (id: string) => readdirSync(join(kitOf(id), 'inbox')).filter((name) => name.endsWith('.txt'));

  /** Does what the hook does, and answers with a function that writes the message into the transcript. */
  async function take(terminalId: string, id: string) {
    const file = join(kitOf(terminalId), 'inbox', `${id}.txt`);
    const content = await until(`${id} in the inbox of ${terminalId}`, () => readFileSync(file, 'utf8'));
    rmSync(file);
    return () => {
      const transcript = expectedTranscript(homeFolder, FOLDER, sessions.get(terminalId).id);
      mkdirSync(dirname(transcript), { recursive: true });
      appendFileSync(
        transcript,
        `${JSON.stringify({ type: 'user', timestamp: new Date(), message: { content } })}\n`,
      );
    };
  }

  function setStatus(id: string, status: string) {
    statuses.set(id, { status, since: Date.now() });
    if (status === 'closed') sessions.delete(id);
    changed.fire();
  }

  const auditText = (id = 'shop') => readFileSync(join(storage, 'orch', id, 'audit.log'), 'utf8');
  const audit = (id = 'shop') =>
    auditText(id)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  return {
    storage,
    window,
    openWindow,
    connect,
    inbox,
    take,
    setStatus,
    statuses,
    sessions,
    homeFolder,
    audit,
    auditText,
  };
}
