import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { furtherAgents } from '../agents';
import type { RiggedAgent } from '../agents/rigged';
import { startAnthropic } from '../models/anthropic';
import { startChat } from '../models/chat';
import { startOpenAi } from '../models/openai';
import type { StandInModel } from '../models/standIn';
import { type AgentAge, agentsBinFolder, furtherBinFolder } from '../setup/agents';
import { codeServer } from '../setup/codeServer';
import { run } from '../setup/programs';
import { type ClaudeConfig, claudeEnvironment, prepareClaude, trustInClaude } from './claudeConfig';
import { codexDaemonPids, prepareCodex, trustInCodex } from './codexHome';
import { busAddressIn } from './desktop';
import { Held } from './held';
import { killTrees, runningProcesses } from './processes';

export interface MachineOptions {
  /** Lets a plain `codex` start its shared daemon, as it does for users. That copies 400 MB. */
  readonly codexDaemon?: boolean;
  readonly agents?: AgentAge;
  /** The ids of agents to have beside Claude and Codex. Its `node` is then the editor's, which they need. */
  readonly furtherAgents?: readonly string[];
}

/** The stand-in model that each agent talks to. */
export type Models = Record<string, StandInModel>;

/** A throw-away home in which the real agents run against stand-in models. */
export class Machine {
  readonly home: string;
  /** First on PATH. Holds `claude`, `codex` and `node`, and whatever a test adds. */
  readonly bin: string;
  /** The whole environment of this machine's processes: nothing is inherited. */
  readonly env: Record<string, string>;

  private readonly claudeConfigs: ClaudeConfig[] = [];
  private readonly codexHomes: string[] = [];
  private readonly projects = new Set<string>();
  private readonly children = new Set<ChildProcess>();

  private constructor(
    readonly root: string,
    readonly models: Models,
    private readonly options: MachineOptions,
  ) {
    this.home = path.join(root, 'home');
    this.bin = path.join(root, 'bin');
    this.env = {
      HOME: this.home,
      // Also keeps the home out of the temporary folder, where Codex refuses to set up its helpers.
      TMPDIR: path.join(root, 'tmp'),
      TMUX_TMPDIR: path.join(root, 'tmp'),
      PATH: `${this.bin}:/usr/bin:/bin:/usr/sbin:/sbin`,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      // Never the developer's desktop. Nothing listens here unless a test starts a `Desktop`.
      DBUS_SESSION_BUS_ADDRESS: busAddressIn(root),
      ...claudeEnvironment(models.claude.url),
    };
  }

  static async create(options: MachineOptions = {}): Promise<Machine> {
    const agents = await agentsBinFolder(options.agents);
    // Not os.tmpdir(): on macOS that leaves too little of the 104 bytes that a socket's path may have.
    const root = await realpath(await mkdtemp('/tmp/aiw-'));
    const machine = new Machine(
      root,
      { claude: await startAnthropic(), codex: await startOpenAi() },
      options,
    );
    await machine.furnish(agents);
    return machine;
  }

  /** Prepares `~/<name>` for use as CLAUDE_CONFIG_DIR and returns its path. */
  async addClaudeConfig(name: string): Promise<string> {
    const folder = path.join(this.home, name);
    await this.addClaude({ folder, stateFile: path.join(folder, '.claude.json') });
    return folder;
  }

  /** Prepares `~/<name>` for use as CODEX_HOME and returns its path. */
  async addCodexHome(name: string): Promise<string> {
    const home = path.join(this.home, name);
    await prepareCodex(home, this.models.codex.url, this.options.codexDaemon ?? false);
    for (const project of this.projects) await trustInCodex(home, project);
    this.codexHomes.push(home);
    return home;
  }

  /** Makes `~/<name>`, trusted by its agents. With a branch it is a git repository with one commit. */
  async addProject(name: string, { branch }: { branch?: string } = {}): Promise<string> {
    const folder = path.join(this.home, name);
    await mkdir(folder, { recursive: true });
    if (branch) {
      await this.run('git', ['init', `--initial-branch=${branch}`], folder);
      await this.run('git', ['commit', '--allow-empty', '--message=Start'], folder);
    }
    await this.trust(folder);
    return folder;
  }

  /** Spares `folder` the agents' trust dialogs, in every configuration, present or added later. */
  async trust(folder: string): Promise<void> {
    if (this.projects.has(folder)) return;
    this.projects.add(folder);
    for (const config of this.claudeConfigs) await trustInClaude(config, folder);
    for (const home of this.codexHomes) await trustInCodex(home, folder);
    for (const agent of this.further) await agent.trust?.(this.home, folder);
  }

  /** Runs a program to its end and returns its output. */
  run(program: string, args: readonly string[], cwd = this.home): Promise<string> {
    return run(program, args, { cwd, env: this.env });
  }

  /** Starts a program that `dispose` will end. `options.env` adds to the machine's environment. */
  spawn(program: string, args: readonly string[], options: SpawnOptions = {}): ChildProcess {
    const child = spawn(program, args, { cwd: this.home, ...options, env: { ...this.env, ...options.env } });
    this.children.add(child);
    child.once('exit', () => this.children.delete(child));
    return child;
  }

  get held(): Held {
    return new Held(path.join(this.home, '.ai-workspace'));
  }

  async killCodexDaemons(): Promise<void> {
    const pids = await Promise.all(this.codexHomes.map(codexDaemonPids));
    await killTrees(pids.flat());
  }

  async dispose(): Promise<void> {
    await killTrees([...this.children].flatMap(({ pid }) => pid ?? []));
    await this.held.killAll();
    await this.killCodexDaemons();
    await killTrees(await this.claudeDaemonPids());
    await Promise.all(Object.values(this.models).map((model) => model.stop()));
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** `claude --bg` leaves one, whose command line names the folder that it was asked from. */
  private async claudeDaemonPids(): Promise<number[]> {
    return (await runningProcesses())
      .filter(({ command }) => command.includes(' daemon run ') && command.includes(`"cwd":"${this.home}`))
      .map(({ pid }) => pid);
  }

  private async furnish(agents: string): Promise<void> {
    for (const folder of ['home', 'bin', 'tmp']) await mkdir(path.join(this.root, folder));
    const node = this.further.length > 0 ? (await codeServer()).program : process.execPath;
    await symlink(node, path.join(this.bin, 'node'));
    for (const agent of ['claude', 'codex'])
      await symlink(path.join(agents, agent), path.join(this.bin, agent));

    const dotfiles = {
      // VS Code takes its environment from a login shell, and Debian's /etc/profile resets PATH.
      '.profile': `export PATH='${this.env.PATH}'\n`,
      '.bashrc': `PS1='\\W $ '\n`,
      '.zshrc': '', // or zsh opens its first-run menu
      '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
    };
    for (const [name, text] of Object.entries(dotfiles)) await writeFile(path.join(this.home, name), text);

    await this.addClaude({
      folder: path.join(this.home, '.claude'),
      stateFile: path.join(this.home, '.claude.json'),
    });
    await this.addCodexHome('.codex');
    for (const agent of this.further) {
      await symlink(path.join(await furtherBinFolder(agent), agent.id), path.join(this.bin, agent.id));
      this.models[agent.id] = await startChat(agent.client);
      Object.assign(this.env, await agent.prepare(this.home, this.models[agent.id].url));
    }
  }

  private get further(): RiggedAgent[] {
    return furtherAgents.filter(({ id }) => this.options.furtherAgents?.includes(id));
  }

  private async addClaude(config: ClaudeConfig): Promise<void> {
    await prepareClaude(config);
    for (const project of this.projects) await trustInClaude(config, project);
    this.claudeConfigs.push(config);
  }
}
