import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { ensurePrivate, filesIn, isFile, readText, replaceFile } from './files';
import { commandLineFor } from './shells';

export interface Installing {
  readonly dataFolder: string;
  readonly userHome: string;
  readonly bundleFolder: string;
  /** The editor's own, for a machine without Node. */
  readonly runtime: string;
  readonly platform: NodeJS.Platform;
}

/** The program that a restore runs before an agent. The command line looks for it beside itself. */
export const LAUNCH_CHECK = 'launch-check.cjs';

/** The command line, last, and what it gives the agents that it starts. */
const PROGRAMS = [LAUNCH_CHECK, 'prompt-relay.cjs', 'cli.cjs'];

const MARK = 'Written by AI Workspace';

/** A folder of the user's own that is usually on PATH. */
function commandFolderOf({ userHome, platform }: Installing): string {
  return platform === 'win32'
    ? join(userHome, 'AppData', 'Local', 'Microsoft', 'WindowsApps')
    : join(userHome, '.local', 'bin');
}

export const launchersFolderOf = ({ dataFolder }: Installing): string => join(dataFolder, 'bin');

/** By path, the command itself first. */
function scriptsOf(installing: Installing): [string, string][] {
  const { runtime, platform } = installing;
  const [folder, program] = [commandFolderOf(installing), join(launchersFolderOf(installing), 'cli.cjs')];
  if (platform !== 'win32') {
    const [own, quoted] = [runtime, program].map((executable) =>
      commandLineFor('posix', { executable, args: [], env: {} }),
    );
    // An update of a remote editor moves its runtime.
    const lines = [
      '#!/bin/sh',
      `# ${MARK}`,
      `runtime=${own ?? ''}`,
      '[ -x "$runtime" ] || runtime=node',
      `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${quoted ?? ''} "$@"`,
    ];
    return [[join(folder, 'ai-workspace'), `${lines.join('\n')}\n`]];
  }
  const quote = (path: string): string => `"${path.replaceAll('%', '%%')}"`;
  const batch = (args: string, ...after: string[]): string =>
    [
      '@echo off',
      `rem ${MARK}`,
      'setlocal',
      // The paths below are in UTF-8. A code page outlasts `setlocal`, so the user's is put back.
      // `chcp` would swallow what is piped in.
      `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set /a page=%%p`,
      'chcp 65001 <nul >nul',
      'set ELECTRON_RUN_AS_NODE=1',
      `${quote(runtime)} ${quote(program)} ${args}`,
      'set code=%errorlevel%',
      'chcp %page% <nul >nul',
      ...after,
      'exit /b %code%',
      '',
    ].join('\r\n');
  return [
    [join(folder, 'ai-workspace.cmd'), batch('%*')],
    [join(launchersFolderOf(installing), 'Snapshot.cmd'), batch('snapshot %*', 'pause')],
    [join(launchersFolderOf(installing), 'Restore.cmd'), batch('restore %*', 'if not %code%==0 pause')],
  ];
}

/** Returns the command's path. It overwrites only what it has written itself. */
export async function installCommandLine(installing: Installing): Promise<string> {
  const scripts = scriptsOf(installing);
  for (const [file] of scripts) {
    if ((await readText(file))?.includes(MARK) === false)
      throw new Error(l10n.t('{0} exists and is not ours, so it was left alone.', file));
  }
  const plugin = await filesIn(join(installing.bundleFolder, 'plugin'));
  for (const name of [...plugin.map((each) => join('plugin', each)), ...PROGRAMS]) {
    const program = await readFile(join(installing.bundleFolder, name), 'utf8');
    await ensurePrivate(join(launchersFolderOf(installing), name), program);
  }
  for (const [file, text] of scripts)
    if ((await readText(file)) !== text) await replaceFile(file, text, 0o755);
  return scripts[0]?.[0] ?? '';
}

/** After an update of the extension or the editor. */
export async function updateCommandLine(installing: Installing): Promise<void> {
  const command = scriptsOf(installing)[0]?.[0] ?? '';
  if ((await isFile(join(launchersFolderOf(installing), 'cli.cjs'))) && (await isFile(command)))
    await installCommandLine(installing);
}
