// An extension that tests install beside the product. It lends them the VS Code API of one window.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { startGauges, weigh } from './gauges';
import { type Call, LABEL_PREFIX, type Operations, type Outcome } from './protocol';

let stopGauges: Operations['stopGauges'];

const operations: Operations = {
  hasCommand: async (id) => (await vscode.commands.getCommands()).includes(id),
  executeCommand: async (id, ...args) => vscode.commands.executeCommand(id, ...args),
  changeSetting: async (key, value) =>
    vscode.workspace.getConfiguration().update(key, value ?? undefined, vscode.ConfigurationTarget.Global),
  terminals: () =>
    Promise.all(
      vscode.window.terminals.map(async (terminal) => ({
        name: terminal.name,
        pid: await pidOf(terminal),
        isActive: terminal === vscode.window.activeTerminal,
      })),
    ),
  async createTerminal({ location, ...options }) {
    const { Editor, Panel } = vscode.TerminalLocation;
    const terminal = vscode.window.createTerminal({
      ...options,
      location: location === 'editor' ? Editor : Panel,
    });
    const pid = await pidOf(terminal, 20_000);
    if (pid === undefined) throw new Error('The terminal did not start');
    terminal.show();
    return pid;
  },
  showTerminal: async (pid) => (await terminalWith(pid)).show(),
  sendText: async (pid, text, enter) => (await terminalWith(pid)).sendText(text, enter),
  isActive: async (id) => vscode.extensions.getExtension(id).isActive,
  async activate(id) {
    const stop = await startGauges({});
    await vscode.extensions.getExtension(id).activate();
    return stop();
  },
  startGauges: async (gauging) => void (stopGauges = await startGauges(gauging)),
  stopGauges: () => stopGauges(),
  weigh,
};

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const socket = path.join(tmpdir(), `companion-${randomUUID()}.sock`);
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(socket), 'listening');

  // An invisible item tells the page which of the windows' sockets is its own.
  const signpost = vscode.window.createStatusBarItem(
    vscode.StatusBarAlignment.Right,
    Number.MAX_SAFE_INTEGER,
  );
  signpost.text = '\u200b';
  signpost.accessibilityInformation = { label: LABEL_PREFIX + socket };
  signpost.show();
  context.subscriptions.push(signpost, { dispose: () => server.close() });
}

/** The headers say that the operation has begun; the body, which may wait on a dialog, how it ended. */
async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { operation, args } = (await json(request)) as Call;
  const finish = (outcome: Outcome): void => void response.end(JSON.stringify(outcome));
  response.flushHeaders();
  try {
    finish({ value: await Reflect.apply(operations[operation], undefined, args) });
  } catch (error) {
    console.error(operation, args, error);
    finish({ error: error instanceof Error ? error.message : String(error) });
  }
}

/** `processId` never settles for a terminal that fails to start. */
function pidOf(terminal: vscode.Terminal, timeoutMs = 200): Promise<number | undefined> {
  return Promise.race([terminal.processId, sleep(timeoutMs, undefined)]);
}

async function terminalWith(pid: number): Promise<vscode.Terminal> {
  for (const terminal of vscode.window.terminals) {
    if ((await pidOf(terminal)) === pid) return terminal;
  }
  throw new Error(`No terminal has pid ${pid}`);
}
