import type { EnvironmentOptions } from 'vite';
import { defineConfig } from 'vitest/config';

function page(input: string, outDir: string): EnvironmentOptions {
  return {
    consumer: 'client',
    build: {
      target: 'chrome124', // VS Code 1.93
      outDir,
      cssCodeSplit: false,
      assetsInlineLimit: 0, // the page's CSP allows no data: URLs
      rolldownOptions: {
        input,
        output: { format: 'iife', entryFileNames: 'main.js', assetFileNames: '[name][extname]' },
      },
    },
  };
}

function program(input: string, entryFileNames: string, banner?: string): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true },
    build: {
      target: 'node20',
      emptyOutDir: false,
      sourcemap: true,
      rolldownOptions: { input, external: ['vscode'], output: { format: 'cjs', entryFileNames, banner } },
    },
  };
}

export default defineConfig({
  base: './',
  builder: {},
  environments: {
    client: page('webview/main.tsx', 'dist/webview'),
    transcript: page('webview/transcript/main.tsx', 'dist/webview/transcript'),
    extension: program('extension/main.ts', 'extension.cjs'),
    cli: program('extension/cli/main.ts', 'cli.cjs', '#!/usr/bin/env node'),
  },
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'] } },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], testTimeout: 60_000 } },
    ],
  },
});
