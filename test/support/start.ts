// `npm start`: opens the extension in desktop VS Code, or in the browser where there is none.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { freePort, LOOPBACK } from './loopback';
import { PRODUCT_VSIX, PROJECT_ROOT } from './project';
import { cacheFolder } from './setup/cache';
import { codeServer } from './setup/codeServer';
import { findOnPath, run } from './setup/programs';
import { until } from './until';

/** The browser files the window layout under the address, so the port should stay the same across runs. */
const PREFERRED_PORT = 8737;

function openDesktop(code: string): ChildProcess {
  const args = ['--new-window', `--extensionDevelopmentPath=${PROJECT_ROOT}`];
  // On Windows `code` is a .cmd file, which only a shell can run.
  return process.platform === 'win32'
    ? spawn([code, ...args].map((word) => `"${word}"`).join(' '), { shell: true, stdio: 'inherit' })
    : spawn(code, args, { stdio: 'inherit' });
}

async function serveInBrowser(): Promise<ChildProcess> {
  const { program, args } = await codeServer();
  const address = `${LOOPBACK}:${await freePort(PREFERRED_PORT)}`;
  const password = randomBytes(16).toString('hex');
  const profile = await prepareProfile(address, password);
  const env = environmentWithoutOverrides();

  await run(program, [...args, ...profile, '--install-extension', PRODUCT_VSIX, '--force'], { env });
  const server = spawn(program, [...args, ...profile], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => server.kill());

  const hasEnded = (): boolean => server.exitCode !== null || server.signalCode !== null;
  await until('code-server', async () => hasEnded() || (await fetch(`http://${address}/healthz`)).ok);
  if (hasEnded()) throw new Error('code-server ended before it was ready.');

  console.log(`\nAI Workspace is at http://${address}\nPassword: ${password}\nPress Ctrl+C to stop.`);
  return server;
}

/** Writes the config, where other users cannot see the password, and returns the flags that select it. */
async function prepareProfile(address: string, password: string): Promise<string[]> {
  const folder = path.join(cacheFolder(), 'start');
  const file = path.join(folder, 'config.yaml');
  const config = {
    'bind-addr': address,
    auth: 'password',
    password,
    'disable-telemetry': true,
    'disable-update-check': true,
  };
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, JSON.stringify(config), { mode: 0o600 }); // JSON is valid YAML
  return [
    `--config=${file}`,
    `--user-data-dir=${path.join(folder, 'user-data')}`,
    `--extensions-dir=${path.join(folder, 'extensions')}`,
  ];
}

/** code-server lets these variables win over its config, or hands over to the editor they point at. */
function environmentWithoutOverrides(): NodeJS.ProcessEnv {
  const overrides = /^(PORT|PASSWORD|HASHED_PASSWORD|CODE_SERVER_(HOST|PARENT_PID)|VSCODE_IPC_HOOK_CLI)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !overrides.test(name)));
}

const code = await findOnPath('code');
const editor = code ? openDesktop(code) : await serveInBrowser();
await once(editor, 'exit');
process.exitCode = editor.exitCode ?? 0;
