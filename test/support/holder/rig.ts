import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openHolders } from '../../../extension/holder';
import {
  type EndedHolder,
  type Holder,
  type Holders,
  TERMINAL_VARIABLE,
} from '../../../extension/holder/port';
import { createProcesses } from '../../../extension/system/processes';
import { type Command, commandLineFor } from '../../../extension/system/shells';
import { killTrees } from '../machine/processes';
import { PROJECT_ROOT } from '../project';
import { until } from '../until';
import { STAND_IN_AGENT, StandIns } from './standIn';
import { type TerminalOptions, TestTerminal } from './terminal';

export const AGENT: Command = { executable: 'agent', args: [], env: {} };
export const processes = createProcesses(process.platform);

/** Not in os.tmpdir(), which on macOS leaves too little room for a socket's name. */
export const shortFolder = async (): Promise<string> => realpath(await mkdtemp('/tmp/aiw-'));

export function holdersIn(dataFolder: string, bundleFolder = join(PROJECT_ROOT, 'dist')): Holders {
  const reportError = (error: unknown) => {
    throw error;
  };
  return openHolders({ dataFolder, bundleFolder, platform: process.platform, processes, reportError });
}

/** A home with a stand-in called `agent` on PATH, and the terminals and holders of one saved terminal. */
export class Rig {
  readonly standIns = new StandIns();
  readonly terminalId: string;
  readonly env: Readonly<Record<string, string>>;
  readonly #terminals: TestTerminal[] = [];

  private constructor(
    readonly home: string,
    readonly holders: Holders,
  ) {
    this.terminalId = `terminal-${home.slice(-6)}`;
    this.env = {
      HOME: home,
      PATH: `${home}/bin:/usr/bin:/bin`,
      LANG: 'C.UTF-8',
      STAND_IN: `${home}/stand-in`,
    };
  }

  static async create(holders: Holders): Promise<Rig> {
    const rig = new Rig(await shortFolder(), holders);
    await mkdir(join(rig.home, 'bin'));
    const line = commandLineFor('posix', { executable: process.execPath, args: [STAND_IN_AGENT], env: {} });
    await writeFile(join(rig.home, 'bin', 'agent'), `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o700 });
    await rig.standIns.listen(rig.env.STAND_IN);
    return rig;
  }

  open(program: string, args: readonly string[], options: Partial<TerminalOptions> = {}): TestTerminal {
    const env = { ...this.env, [TERMINAL_VARIABLE]: this.terminalId, ...options.env };
    const terminal = new TestTerminal(program, args, { cwd: this.home, ...options, env });
    this.#terminals.push(terminal);
    return terminal;
  }

  /** Types the command at bash's prompt. Each later prompt shows the last exit code, as `[7]$`. */
  async run(command: Command, options: Partial<TerminalOptions> = {}): Promise<TestTerminal> {
    const terminal = this.open('bash', ['--norc'], { ...options, env: { PS1: '[$?]$ ', ...options.env } });
    await until('the prompt', () => terminal.output.includes('[0]$'));
    terminal.type(`${commandLineFor('posix', command)}\r`);
    return terminal;
  }

  async launch(options: Partial<TerminalOptions> = {}, command = AGENT) {
    const terminal = await this.run(await this.holders.throughHolder(command), options);
    const agent = await this.standIns.next();
    return { terminal, agent, holder: await this.holder() };
  }

  async startUnseen(env: Record<string, string> = {}) {
    const { terminalId, home: cwd } = this;
    const holder = await this.holders.start({ ...AGENT, terminalId, cwd, env: { ...this.env, ...env } });
    return { holder, agent: await this.standIns.next() };
  }

  async attach(options: Partial<TerminalOptions> & { detachKey?: boolean } = {}): Promise<TestTerminal> {
    const { id, clientPid } = await this.holder();
    const terminal = await this.run(await this.holders.attachCommand(id, options), options);
    await this.holder((holder) => holder.clientPid !== undefined && holder.clientPid !== clientPid);
    return terminal;
  }

  /** As a crash of the editor does. */
  async crash(terminal: TestTerminal): Promise<void> {
    await killTrees([terminal.pty.pid]);
    await this.holder(({ clientPid }) => clientPid === undefined);
  }

  async read(): Promise<{ living: Holder[]; ended: EndedHolder[] }> {
    const { living, ended } = await this.holders.read();
    const isOurs = ({ terminalId }: Holder | EndedHolder) => terminalId === this.terminalId;
    return { living: living.filter(isOurs), ended: ended.filter(isOurs) };
  }

  holder(fits: (holder: Holder) => boolean = () => true): Promise<Holder> {
    return until('the holder', async () => (await this.read()).living.find(fits));
  }

  ended(): Promise<EndedHolder> {
    return until('the holder to end', async () => (await this.read()).ended[0]);
  }

  async dispose(): Promise<void> {
    const shells = this.#terminals.filter(({ hasEnded }) => !hasEnded).map(({ pty }) => pty.pid);
    await killTrees([...shells, ...(await this.read()).living.map((holder) => holder.process.pid)]);
    this.standIns.close();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
