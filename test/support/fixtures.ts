import { test as base } from 'playwright/test';
import { Editor } from './editor/editor';
import { EditorServer } from './editor/server';
import type { Settings } from './editor/settings';
import { Machine, type Models } from './machine/machine';
import type { AgentAge } from './setup/agents';

export { expect } from 'playwright/test';

/** Set these with `test.use`. */
interface Options {
  /** User settings in place when the editor starts. */
  settings: Settings;
  /** Absolute paths of vsix files to install beside the product. */
  extraExtensions: readonly string[];
  /** See `ServerOptions`. */
  builtIns: boolean;
  compileCache: boolean;
  codexDaemon: boolean;
  agents: AgentAge;
  furtherAgents: readonly string[];
}

/** Each test gets its own. */
interface Fixtures {
  machine: Machine;
  models: Models;
  /** Running, with the product installed and no window open yet. */
  editor: Editor;
}

export const test = base.extend<Options & Fixtures>({
  settings: [{}, { option: true }],
  extraExtensions: [[], { option: true }],
  builtIns: [false, { option: true }],
  compileCache: [true, { option: true }],
  codexDaemon: [false, { option: true }],
  agents: ['current', { option: true }],
  furtherAgents: [[], { option: true }],

  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, executablePath: fromGlobalSetup('E2E_CHROMIUM') }),
    { scope: 'worker' },
  ],

  machine: async ({ codexDaemon, agents, furtherAgents }, use) => {
    const machine = await Machine.create({ codexDaemon, agents, furtherAgents });
    await use(machine);
    await machine.dispose();
  },

  models: ({ machine }, use) => use(machine.models),

  editor: async ({ machine, context, settings, builtIns, compileCache, extraExtensions }, use, testInfo) => {
    const server = await EditorServer.prepare(machine, {
      settings,
      builtIns,
      compileCache: compileCache ? fromGlobalSetup('E2E_COMPILE_CACHE') : undefined,
    });
    await server.copyExtensionsFrom(fromGlobalSetup('E2E_EXTENSIONS'));
    await server.install(extraExtensions);

    const editor = new Editor(server, machine, context);
    let hasStarted = false;
    try {
      await server.start();
      hasStarted = true;
      await use(editor);
    } finally {
      if (!hasStarted || testInfo.status !== testInfo.expectedStatus)
        await editor.saveEvidence(testInfo.outputDir);
      await editor.powerCut();
    }
  },
});

function fromGlobalSetup(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set. Run Playwright with --config test/e2e.`);
  return value;
}
