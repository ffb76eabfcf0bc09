import { defineConfig } from 'vitest/config';

export default defineConfig({
  base: './',
  builder: {},
  environments: {
    client: {
      build: {
        target: 'chrome124', // VS Code 1.93
        outDir: 'dist/webview',
        cssCodeSplit: false,
        assetsInlineLimit: 0, // the page's CSP allows no data: URLs
        rolldownOptions: {
          input: 'webview/main.tsx',
          output: { format: 'iife', entryFileNames: 'main.js', assetFileNames: '[name][extname]' },
        },
      },
    },
    extension: {
      consumer: 'server',
      resolve: { noExternal: true },
      build: {
        target: 'node20',
        emptyOutDir: false,
        sourcemap: true,
        rolldownOptions: {
          input: 'extension/main.ts',
          external: ['vscode'],
          output: { format: 'cjs', entryFileNames: 'extension.cjs' },
        },
      },
    },
  },
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'] } },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], testTimeout: 60_000 } },
    ],
  },
});
