// One window of crashes.test.ts: the real app on fake ports, in a process that can be killed.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { createApp } from '../../../extension/app/createApp';
import { messageOf } from '../../../extension/system/errors';
import { addTerminal, removeTerminal } from '../../../extension/workspaces/edits';
import { moveTerminals } from '../../../extension/workspaces/moves';
import type { SavedTerminal } from '../../../shared/model';
import { changeTerminal } from '../../support/edits';
import { fakePorts, placesIn } from '../../support/fakes/ports';

export type Order =
  | { readonly do: 'add'; readonly terminal: SavedTerminal; readonly to: string }
  | { readonly do: 'rename' | 'renameSoon'; readonly id: string; readonly name: string }
  | { readonly do: 'move'; readonly id: string; readonly from: string; readonly to: string }
  | { readonly do: 'remove'; readonly id: string; readonly from: string }
  | { readonly do: 'shutDown'; readonly id: string; readonly name: string }
  | { readonly do: 'launch'; readonly ids: readonly string[] };

const userHome = homedir();
const ports = fakePorts(process.env, [join(userHome, `window-${process.env.WINDOW_PLACE}`)]);
ports.reportError = (error) => console.error(messageOf(error));
ports.editor.trusted = false;
ports.settings.executableOf = (agent) => join(userHome, agent);
ports.settings.usesHooks = () => false;
/** The user backs out of every question. */
const escape = () => void ports.ui.willAnswer(escape);
escape();

const { store, opener, outcomes, shutDown } = await createApp(ports, {
  ...placesIn(userHome, process.env),
  // Bundled, this file cannot tell where the project is.
  bundleFolder: process.env.BUNDLE_FOLDER,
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
      for (const tab of ports.tabs.all()) tab.close();
      // By then the editor has told of them.
      await setImmediate();
      return shutDown();
    case 'launch':
      await opener.open(store.workspaces[0], order.ids);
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
