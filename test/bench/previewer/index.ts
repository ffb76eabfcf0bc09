import { join } from 'node:path';
import { build } from 'vite';
import { PROJECT_ROOT } from '../../support/project';

export async function buildPreviewer(outDir: string): Promise<string> {
  const entryFileNames = 'previewer.mjs';
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(PROJECT_ROOT, 'test', 'bench', 'previewer', 'main.ts'),
      outDir,
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames } },
    },
  });
  return join(outDir, entryFileNames);
}
