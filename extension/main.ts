import { setImmediate } from 'node:timers/promises';
import type { ExtensionContext } from 'vscode';
import type { App } from './app/createApp';

/** `deactivate` takes no argument, so this is the one piece of module state. */
let app: App | undefined;

/** Each brings along what it imports. All at once, they would hold up the host's other extensions. */
const LAYERS = [
  () => import('../shared/model'),
  () => import('./agents'),
  () => import('./launch/restorer'),
  () => import('./app/createApp'),
];

export async function activate(context: ExtensionContext): Promise<void> {
  for (const load of LAYERS) {
    await load();
    await setImmediate();
  }
  app = await (await import('./vscode/startWindow')).startWindow(context);
}

export async function deactivate(): Promise<void> {
  await app?.shutDown();
}
