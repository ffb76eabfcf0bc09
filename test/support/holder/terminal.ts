import xterm from '@xterm/headless';
import { type IPty, spawn } from 'node-pty';
import { until } from '../until';

export interface TerminalOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cols?: number;
  readonly rows?: number;
  /** Without a screen it only collects the output, which is far quicker. */
  readonly draws?: boolean;
}

/** A real pty with xterm.js at its other end, set up as VS Code's is. It answers queries. */
export class TestTerminal {
  readonly pty: IPty;
  readonly xterm: xterm.Terminal;
  readonly exitCode: Promise<number>;
  output = '';
  title = '';
  hasEnded = false;

  constructor(program: string, args: readonly string[], options: TerminalOptions) {
    const { cwd, env, cols = 100, rows = 24, draws = true } = options;
    this.xterm = new xterm.Terminal({
      ...{ cols, rows, allowProposedApi: true, scrollOnEraseInDisplay: true, logLevel: 'off' },
      vtExtensions: { kittyKeyboard: true },
    });
    this.pty = spawn(program, [...args], { name: 'xterm-256color', cwd, env, cols, rows });
    this.pty.onData((text) => {
      this.output += text;
      if (draws) this.xterm.write(text);
    });
    this.xterm.onData((text) => this.type(text));
    this.xterm.onTitleChange((title) => (this.title = title));
    this.exitCode = new Promise((resolve) => this.pty.onExit(({ exitCode }) => resolve(exitCode)));
    void this.exitCode.then(() => (this.hasEnded = true));
  }

  /** With its scrollback. A line that has wrapped is one line. */
  get text(): string {
    const buffer = this.xterm.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)!);
    const text = lines.map((line) => (line.isWrapped ? '' : '\n') + line.translateToString(true)).join('');
    return text.slice(1).trimEnd();
  }

  /** The kitty keyboard flags in force. */
  get keyboardFlags(): number {
    return this.#core.coreService.kittyKeyboard.flags;
  }

  get mouseEncoding(): string {
    return this.#core.mouseStateService.activeEncoding;
  }

  type(text: string): void {
    if (!this.hasEnded) this.pty.write(text);
  }

  /** Pastes a prompt, and sends it once it shows. */
  async submit(prompt: string): Promise<void> {
    this.type(`\x1b[200~${prompt}\x1b[201~`);
    await this.shows(prompt);
    this.type('\r');
  }

  resize(cols: number, rows: number): void {
    this.xterm.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  async shows(wanted: string | RegExp, timeoutMs?: number): Promise<void> {
    const isThere = () => (typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text));
    await until(`${wanted} on the screen`, isThere, timeoutMs).catch((cause) => {
      throw new Error(`${wanted} is not on this screen:\n${this.text}`, { cause });
    });
  }

  get #core() {
    type Core = {
      coreService: { kittyKeyboard: { flags: number } };
      mouseStateService: { activeEncoding: string };
    };
    return (this.xterm as unknown as { _core: Core })._core;
  }
}
