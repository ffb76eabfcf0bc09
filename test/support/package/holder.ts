// How the holder, its launcher and its client are built. `vite.config.ts` uses it.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { EnvironmentOptions, Plugin } from 'vite';

type Program = (input: string, entryFileNames: string) => EnvironmentOptions;

const FOLDER = 'dist/holder';
const SYSTEMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];
/** Neither a native file nor xterm.js's minified code has a comment that could carry its notice. */
const LICENSES = { 'node-pty': 'node-pty/LICENSE', 'xterm.js': '@xterm/addon-unicode11/LICENSE' };

export function holderPrograms(program: Program): Record<string, EnvironmentOptions> {
  const inFolder = (source: string, name: string, emptyOutDir = false): EnvironmentOptions => {
    const { build, ...rest } = program(`extension/holder/${source}/main.ts`, `${name}.cjs`);
    return { ...rest, build: { ...build, outDir: FOLDER, emptyOutDir } };
  };
  return {
    holder: inFolder('server', 'holder', true),
    holderLauncher: inFolder('launcher', 'launcher'),
    holderClient: inFolder('client', 'client'),
  };
}

export function ptyPrebuilds(): Plugin {
  return {
    name: 'pty-prebuilds',
    applyToEnvironment: ({ name }) => name === 'holder',
    writeBundle() {
      for (const system of SYSTEMS)
        cpSync(join('node_modules/node-pty/prebuilds', system), join(FOLDER, 'prebuilds', system), {
          recursive: true,
        });
      const notices = Object.entries(LICENSES).map(
        ([name, file]) => `${name}\n\n${readFileSync(join('node_modules', file), 'utf8')}`,
      );
      writeFileSync(join(FOLDER, 'NOTICES.txt'), notices.join('\n\n'));
    },
  };
}
