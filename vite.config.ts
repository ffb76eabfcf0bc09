import type { EnvironmentOptions } from 'vite';
import { defineConfig } from 'vitest/config';
import { agentPlugins } from './test/support/package/agentPlugins.ts';
import { holderPrograms, ptyPrebuilds } from './test/support/package/holder.ts';
import { toolLists, toolServer } from './test/support/package/toolServer.ts';

function pages(): EnvironmentOptions {
  return {
    consumer: 'client',
    define: { 'import.meta': '{}' }, // only for preloading chunks, of which there are none
    build: {
      target: 'chrome124', // VS Code 1.93
      outDir: 'dist/webview',
      emptyOutDir: true,
      modulePreload: false,
      chunkSizeWarningLimit: 1000, // a page is loaded from the disk
      cssCodeSplit: false,
      assetsInlineLimit: 0, // the page's CSP allows no data: URLs
      rolldownOptions: {
        input: 'webview/main.ts',
        output: {
          format: 'iife',
          codeSplitting: false,
          entryFileNames: 'pages.js',
          assetFileNames: ({ names }) => (names.includes('style.css') ? 'pages.css' : '[name][extname]'),
        },
      },
    },
  };
}

function program(input: string, entryFileNames: string, banner?: string): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true },
    // zod looks at it, and the editor logs an error for each extension that does.
    define: { navigator: 'undefined' },
    build: {
      target: 'node20',
      emptyOutDir: false,
      sourcemap: true,
      rolldownOptions: {
        input,
        // `ws` tries the other two, and does without them.
        external: ['vscode', 'bufferutil', 'utf-8-validate'],
        output: {
          format: 'cjs',
          entryFileNames,
          banner,
          codeSplitting: false,
          charset: 'ascii', // V8 then holds the source in half the memory
          // Functions and classes keep their names, so that a stack trace in a user's log can be read.
          minify: { compress: true, mangle: { keepNames: true } },
          comments: { legal: true },
        },
      },
    },
  };
}

/** By the name of its file in `dist`. These share their code, and load each part of it when it is first needed. */
const CHUNKED = {
  extension: 'extension/main.ts',
  cli: 'extension/cli/main.ts',
  background: 'extension/background/main.ts',
  'history-worker': 'extension/history/worker/main.ts',
};

function chunks(): EnvironmentOptions {
  const { build, ...rest } = program('', '[name].cjs');
  const output = {
    ...build?.rolldownOptions?.output,
    chunkFileNames: '[name]-[hash].cjs',
    codeSplitting: true,
    dynamicImportInCjs: false,
  };
  const rolldownOptions = { ...build?.rolldownOptions, input: CHUNKED, output };
  return { ...rest, build: { ...build, outDir: 'dist/chunks', emptyOutDir: true, rolldownOptions } };
}

/** The small file that starts each of them. */
function starters(): Record<string, EnvironmentOptions> {
  return Object.fromEntries(
    Object.keys(CHUNKED).map((name) => [
      name.replaceAll('-', '_'),
      program(
        'extension/system/bundle/start.ts',
        `${name}.cjs`,
        name === 'cli' ? '#!/usr/bin/env node' : undefined,
      ),
    ]),
  );
}

export default defineConfig({
  base: './',
  publicDir: 'extension/plugin',
  build: { copyPublicDir: false },
  builder: {},
  plugins: [toolLists(), ptyPrebuilds()],
  environments: {
    client: pages(),
    ...toolServer(program),
    relay: program('extension/agents/claude/relay.ts', 'prompt-relay.cjs'),
    statusLine: program('extension/agents/claude/meter/rechain.ts', 'status-line.cjs'),
    check: program('extension/launch/launchCheck.ts', 'launch-check.cjs'),
    ...holderPrograms(program),
    ...agentPlugins(),
    chunks: chunks(),
    ...starters(),
  },
  test: {
    // Most of their time goes on waiting for other programs.
    maxWorkers: 3,
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { name: 'extended', include: ['test/extended/*.test.ts'] } },
    ],
  },
});
