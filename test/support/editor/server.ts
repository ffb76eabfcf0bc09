import type { ChildProcess } from 'node:child_process';
import { cp, mkdir, open } from 'node:fs/promises';
import path from 'node:path';
import { freePort, LOOPBACK } from '../loopback';
import { readJson, writeJson } from '../machine/jsonFile';
import type { Machine } from '../machine/machine';
import { killTrees } from '../machine/processes';
import { codeServer, type Launcher } from '../setup/codeServer';
import { until } from '../until';
import { BASE_SETTINGS, type Settings } from './settings';

const FLAGS = [
  '--auth=none',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
  '--ignore-last-opened',
];

/** A code-server on a scratch machine. Its port and profile stay the same across restarts. */
export class EditorServer {
  readonly userData: string;
  readonly extensions: string;
  readonly logs: string;
  private readonly settingsFile: string;
  private process: ChildProcess | undefined;

  private constructor(
    private readonly machine: Machine,
    private readonly port: number,
  ) {
    this.userData = path.join(machine.root, 'editor');
    this.extensions = path.join(machine.root, 'extensions');
    this.logs = path.join(this.userData, 'logs');
    this.settingsFile = path.join(this.userData, 'User', 'settings.json');
  }

  static async prepare(machine: Machine, settings: Settings = {}): Promise<EditorServer> {
    const server = new EditorServer(machine, await freePort());
    await writeJson(server.settingsFile, { ...BASE_SETTINGS, ...settings });
    await mkdir(server.logs);
    return server;
  }

  get url(): string {
    return `http://${LOOPBACK}:${this.port}`;
  }

  async install(vsixFiles: readonly string[]): Promise<void> {
    if (vsixFiles.length === 0) return;
    const { program, args } = await this.launcher();
    await this.machine.run(program, [
      ...args,
      ...vsixFiles.map((file) => `--install-extension=${file}`),
      '--force',
    ]);
  }

  /** Takes over another server's extensions folder, which is far quicker than installing. */
  async copyExtensionsFrom(folder: string): Promise<void> {
    await cp(folder, this.extensions, { recursive: true });
  }

  /** Merges `changes` into the user's settings. `undefined` removes one. */
  async writeSettings(changes: Settings): Promise<void> {
    await writeJson(this.settingsFile, { ...(await readJson(this.settingsFile)), ...changes });
  }

  async start(): Promise<void> {
    const { program, args } = await this.launcher();
    const log = await open(path.join(this.logs, 'server.log'), 'a');
    this.process = this.machine.spawn(program, [...args, ...FLAGS, `--bind-addr=${LOOPBACK}:${this.port}`], {
      env: { EXTENSIONS_GALLERY: '{}' }, // no marketplace to call
      stdio: ['ignore', log.fd, log.fd],
    });
    await log.close();
    await until('code-server to start', async () => (await fetch(`${this.url}/healthz`)).ok, 60_000);
  }

  /** SIGKILL for the server, its extension hosts, and everything in its terminals. */
  async kill(): Promise<void> {
    const server = this.process;
    if (server?.pid && server.exitCode === null && server.signalCode === null) await killTrees([server.pid]);
  }

  private async launcher(): Promise<Launcher> {
    const { program, args } = await codeServer();
    return {
      program,
      args: [...args, `--user-data-dir=${this.userData}`, `--extensions-dir=${this.extensions}`],
    };
  }
}
