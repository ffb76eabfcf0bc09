import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, vi } from 'vitest';
import { extrasNameOf } from '../../../extension/agents';
import { AuditLog } from '../../../extension/messages/auditLog';
import { openMessageFiles } from '../../../extension/messages/messageFile';
import { MessageQueue } from '../../../extension/messages/queue';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import { type PlayedClaude, ScratchHome } from '../../support/app';
import { agentTerminal, workspace } from '../../support/builders';
import { placesIn } from '../../support/fakes/ports';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';

const roles = [
  { id: 'boss', name: 'boss', kind: 'orchestrator' },
  { id: 'hand', name: 'hand', kind: 'worker' },
];
const TEAMS = { shop: ['lead', 'api', 'ui'], blog: ['editor', 'writer'] };

const REGISTERED = {
  idle: { status: 'idle' },
  working: { status: 'busy' },
  waiting: { status: 'waiting', waitingFor: 'permission prompt' },
  interrupted: { status: 'idle' },
};

/** The message files as any other window reads and writes them. It delivers nothing. */
export function mailboxIn(dataFolder: string) {
  const reportError = vi.fn();
  const messageFiles = openMessageFiles(dataFolder, reportError);
  onTestFinished(() => messageFiles.dispose());
  const messageQueue = new MessageQueue({ messageFiles, audit: new AuditLog(dataFolder, reportError) });
  const messages = (id = 'shop') => {
    const file = join(dataFolder, 'orch', id, 'messages.json');
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).messages : [];
  };
  return { messageFiles, messageQueue, messages };
}

/** Two teams in the real app, with its socket, tool server, kits and inboxes. The test plays the agents. */
export async function scene() {
  const home = new ScratchHome();
  const { dataFolder } = placesIn(home.folder);
  for (const [id, members] of Object.entries(TEAMS)) {
    const terminals = members.map((name, index) =>
      agentTerminal(name, {
        cwd: home.shop,
        session: { id: randomUUID(), recorded: false },
        roleId: index === 0 ? 'boss' : 'hand',
      }),
    );
    await new WorkspaceFiles(dataFolder).create(workspace(id, terminals, { roles }));
  }
  const window = await home.openWindow();
  let latest = window;
  const extrasOf = (id: string) => join(dataFolder, 'kits', extrasNameOf(id));
  const agents: Record<string, PlayedClaude> = {};

  /** Resolves once the window has seen it. A `since` of 0 stands for long ago. */
  async function setStatus(id: string, status: string, since = Date.now()) {
    if (status === 'closed') {
      agents[id].kill();
      latest.tabs
        .all()
        .find(({ name }) => name === id)
        .endCommand(0);
      return until(`the end of ${id}`, () => latest.stateOf(id).phase === 'gone');
    }
    // A turn that was open when its process began has been cut off.
    if (status === 'interrupted') agents[id].write(claude.user('Go on', { origin: { kind: 'human' } }));
    const sessionSince = status === 'interrupted' ? Date.now() + 1 : undefined;
    agents[id].register({ ...REGISTERED[status], statusUpdatedAt: since, sessionSince });
    await until(`${id} to be ${status}`, () => {
      const state = latest.stateOf(id);
      return state.status === status && state.since === since;
    });
  }

  await Promise.all(
    Object.values(TEAMS)
      .flat()
      .map(async (id) => {
        await window.run('activateTerminal', { terminal: id });
        agents[id] = await window.claudeIn(id);
        await setStatus(id, 'idle', 0);
      }),
  );

  /** The window that takes the first one's place, and its tabs. */
  async function openWindow() {
    latest = await window.reload();
    await until('the tabs', () => Object.keys(agents).every((id) => latest.stateOf(id).place.kind === 'tab'));
  }

  /** Resolves once its process has gone, with a function that waits for it to be woken. */
  async function putToSleep(id: string) {
    window.ui.willAnswer('Sleep');
    await window.run('sleepAgent', { terminal: id });
    await until(`${id} to sleep`, () => window.stateOf(id).phase === 'asleep');
    return async () => void (agents[id] = await window.claudeIn(id));
  }

  const launchesOf = (id: string) => window.tabs.ever.filter(({ name }) => name === id).length;
  const serverOf = (id: string) =>
    JSON.parse(readFileSync(join(extrasOf(id), 'servers.json'), 'utf8')).mcpServers.workspace_team;

  async function connect(terminalId: string, overrides = {}) {
    const { command, args, env } = serverOf(terminalId);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command, args, env: { ...env, HOME: home.folder, PATH: '', ...overrides } }),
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

  const inboxOf = (id: string) => join(extrasOf(id), 'inbox');
  const inbox = (id: string) => readdirSync(inboxOf(id)).filter((name) => name.endsWith('.txt'));

  /** Does what the hook does, and returns a function that writes the message's turn into the transcript. */
  async function take(terminalId: string, id: string) {
    const file = join(inboxOf(terminalId), `${id}.txt`);
    const content = await until(`${id} in the inbox of ${terminalId}`, () => readFileSync(file, 'utf8'));
    rmSync(file);
    return () =>
      agents[terminalId].write(claude.user(content), claude.reply('Noted', { stop_reason: 'end_turn' }));
  }

  const auditFile = join(dataFolder, 'orch', 'shop', 'audit.log');
  const auditText = () => readFileSync(auditFile, 'utf8');
  const audit = () =>
    auditText()
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  return {
    ...mailboxIn(dataFolder),
    ...{ dataFolder, homeFolder: home.claudeFolder, window, store: window.app.store, openWindow },
    ...{ agents, setStatus, putToSleep, launchesOf, serverOf, connect, inboxOf, inbox, take },
    ...{ audit, auditFile, auditText },
  };
}
