import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from 'vite';
import { writeJson } from '../../machine/jsonFile';

const MANIFEST = {
  name: 'test-companion',
  publisher: 'ai-workspace',
  version: '1.0.0',
  engines: { vscode: '^1.93.0' },
  main: 'extension.cjs',
  files: ['extension.cjs'],
  extensionKind: ['workspace'],
  activationEvents: ['onStartupFinished'],
};

/** Builds the companion in `folder` and returns the path of its vsix. */
export async function packageCompanion(folder: string): Promise<string> {
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: {
      ssr: fileURLToPath(new URL('extension.ts', import.meta.url)),
      outDir: folder,
      rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: MANIFEST.main } },
    },
  });
  await writeJson(path.join(folder, 'package.json'), MANIFEST);

  const packagePath = path.join(folder, 'companion.vsix');
  await createVSIX({
    cwd: folder,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}
