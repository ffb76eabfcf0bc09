// One window of crashes.test.ts: the extension's whole core, with real shells in place of the editor's terminals.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createCore } from '../../../extension/core';
import { TrustedCommands } from '../../../extension/terminals/startCommands/trust';
import { messageOf } from '../../../extension/system/errors';
import { Emitter } from '../../../extension/system/events';
import { createProcesses } from '../../../extension/system/processes';
import { addTerminal, changeTerminal, removeTerminal } from '../../../extension/workspaces/edits';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import { moveTerminals } from '../../../extension/workspaces/moves';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { WorkspaceStore } from '../../../extension/workspaces/store';
import type { SavedTerminal } from '../../../shared/model';

export type Order =
  | { readonly do: 'add'; readonly terminal: SavedTerminal; readonly to: string }
  | { readonly do: 'rename' | 'renameSoon'; readonly id: string; readonly name: string }
  | { readonly do: 'move'; readonly id: string; readonly from: string; readonly to: string }
  | { readonly do: 'remove'; readonly id: string; readonly from: string }
  | { readonly do: 'shutDown'; readonly id: string; readonly name: string }
  | { readonly do: 'launch'; readonly ids: readonly string[] };

const userHome = homedir();
const storage = join(userHome, 'storage');
const reportError = (error: unknown) => console.error(messageOf(error));
const store = new WorkspaceStore(new WorkspaceFiles(storage), reportError);
const never = new Emitter().event;
const closed = new Emitter<object>();
const nothing = () => undefined;

function openTab({ name, cwd }) {
  // Detached, since a shell outlives its extension host.
  const shell = spawn('/bin/sh', { cwd, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  return {
    name,
    origin: 'us',
    closed: false,
    shellPid: async () => shell.pid,
    whenReady: async () => undefined,
    type: (line: string) => shell.stdin.write(`${line}\n`),
    keepName: nothing,
    close() {
      this.closed = true;
      shell.stdin.end();
    },
  };
}

const { restorer, outcomes, window, shutDown } = await createCore({
  ...{ userHome, storage, store, reportError },
  windowId: randomUUID(),
  scope: process.env.WINDOW_PLACE,
  sharedHome: join(userHome, 'shared'),
  platform: process.platform,
  processes: createProcesses(process.platform),
  privateValues: new PrivateValues(storage),
  trustedCommands: new TrustedCommands(storage),
  tabs: {
    ...{ defaultShell: async () => '/bin/sh', allArrivedAt: 0, all: () => [], open: openTab },
    ...{ onDidOpen: never, onDidClose: closed.event, onDidRename: never, onDidChangeFolder: never },
    ...{ onDidStartCommand: never, onDidEndCommand: never, onDidChangeWait: never },
  },
  settings: {
    onDidChange: never,
    executableOf: (agent) => join(userHome, agent),
    furtherHomes: () => [],
    ...{ asksOnRestore: nothing, usesHooks: nothing, usesThreads: nothing, defaultHomeOf: nothing },
    keepsTranscripts: () => true,
  },
  questions: { isWindowTrusted: () => false, askStart: nothing, askFolder: nothing },
  notices: new Proxy({}, { get: () => nothing }),
  apps: { has: () => false },
  gaze: { onDidChange: never, restsOn: () => false },
  alerter: { isFocused: () => false, wants: () => false },
});

async function carryOut(order: Order): Promise<void> {
  // A user can only act on what the window shows. Beyond that, its reading may be stale.
  if ('id' in order && !store.locate(order.id)) await store.reload();
  switch (order.do) {
    case 'add':
      return store.update(order.to, addTerminal(order.terminal));
    case 'rename':
      return store.updateTerminal(order.id, changeTerminal({ name: order.name }));
    case 'renameSoon':
      store.updateTerminalSoon(order.id, changeTerminal({ name: order.name }));
      await store.flush();
      if (store.problems.length > 0) throw new Error(JSON.stringify(store.problems));
      return;
    case 'move':
      return store.updateTogether(
        [order.from, order.to],
        moveTerminals({ terminalIds: [order.id], to: order.to }),
      );
    case 'remove':
      return store.update(order.from, removeTerminal(order.id));
    case 'shutDown':
      // The system ends the shells first, while this edit waits to be saved.
      store.updateTerminalSoon(order.id, changeTerminal({ name: order.name }));
      for (const { tab } of window.terminals) {
        tab.close();
        closed.fire(tab);
      }
      return shutDown();
    case 'launch':
      await restorer.restore(order.ids);
      for (const outcome of order.ids.map((id) => outcomes.all.get(id)))
        if (outcome?.kind === 'failed') throw new Error(outcome.reason);
  }
}

process.on('message', ({ number, order }) => {
  carryOut(order).then(
    () => process.send({ number }),
    (error) => process.send({ number, failure: messageOf(error) }),
  );
});
process.once('disconnect', () => process.exit());
process.send('ready');
