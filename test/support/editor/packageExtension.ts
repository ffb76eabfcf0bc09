import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from 'vite';
import { writeJson } from '../machine/jsonFile';

const MANIFEST = {
  version: '1.0.0',
  engines: { vscode: '^1.93.0' },
  main: 'extension.cjs',
  files: ['extension.cjs'],
  extensionKind: ['workspace'],
  activationEvents: ['onStartupFinished'],
};

const EXTENSIONS = {
  companion: { publisher: 'ai-workspace', name: 'test-companion', source: 'companion/extension.ts' },
  claudePanel: { publisher: 'anthropic', name: 'claude-code', source: 'standIns/claudePanel.ts' },
  bob: { publisher: 'IBM', name: 'bob-code', source: 'standIns/bob.ts' },
};

/** Builds one of the rig's extensions under `root` and returns the path of its vsix. */
export async function packageExtension(which: keyof typeof EXTENSIONS, root: string): Promise<string> {
  const { source, ...identity } = EXTENSIONS[which];
  const folder = path.join(root, which);
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: {
      ssr: fileURLToPath(new URL(source, import.meta.url)),
      outDir: folder,
      rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: MANIFEST.main } },
    },
  });
  await writeJson(path.join(folder, 'package.json'), { ...identity, ...MANIFEST });

  const packagePath = path.join(folder, `${which}.vsix`);
  await createVSIX({
    cwd: folder,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}
