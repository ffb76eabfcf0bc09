// How the plugin and the server of our tools are built. `vite.config.ts` uses it.
import { copyFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { EnvironmentOptions, Plugin } from 'vite';

type Program = (input: string, entryFileNames: string) => EnvironmentOptions;

const FOLDER = 'dist/plugin';
/** Not in the package. */
const LISTER = 'tool-lists.cjs';

/** The Markdown of `extension/plugin` with the server, and the code that it loads at a first call. */
export function toolServer(program: Program): Record<string, EnvironmentOptions> {
  const inPlugin = (name: string, output: string, more = {}): EnvironmentOptions => {
    const { build, ...rest } = program(`extension/mcp/${name}.ts`, output);
    return { ...rest, build: { ...build, outDir: FOLDER, sourcemap: false, ...more } };
  };
  return {
    plugin: inPlugin('server', 'thread-server.cjs', { emptyOutDir: true, copyPublicDir: true }),
    // They share no file, so that a server which outlives an update never mixes two versions.
    threadTools: inPlugin('threadTools', 'tools/threads.cjs'),
    teamTools: inPlugin('teamTools', 'tools/team.cjs'),
    historyTools: inPlugin('historyTools', 'tools/history.cjs'),
    toolLists: program('extension/mcp/lists.ts', LISTER),
  };
}

/** Saves the list of each set of tools, on one line, as the standby reads it. */
export function toolLists(): Plugin {
  return {
    name: 'tool-lists',
    applyToEnvironment: ({ name }) => name === 'toolLists',
    writeBundle() {
      copyFileSync('extension/mcp/standby-server.sh', join(FOLDER, 'standby-server.sh'));
      const { lists } = createRequire(import.meta.url)(resolve('dist', LISTER));
      for (const [name, list] of Object.entries(lists))
        writeFileSync(join(FOLDER, 'tools', `${name}.json`), `${JSON.stringify(list)}\n`);
    },
  };
}
