import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

/** The mouse's encodings, the wheel as arrow keys, and reports of a change of theme or size. */
const PRIVATE_MODES = [1005, 1006, 1007, 1015, 1016, 2031, 2048];
const MAX_STACK = 16;
const STATUS_OSC = 7501;

type Buffers = 'normal' | 'alternate';

interface State {
  /** The kitty keyboard flags of each screen. The last are in force. */
  readonly keyboard: Record<Buffers, number[]>;
  readonly privateModes: Set<number>;
  modifyOtherKeys: number;
  cursorShape: number;
}

const initialState = (): State => ({
  keyboard: { normal: [0], alternate: [0] },
  privateModes: new Set(),
  modifyOtherKeys: 0,
  cursorShape: 0,
});

/** Follows the modes that addon-serialize 0.15 leaves out. Without them Shift+Enter submits the draft. */
export class Modes {
  #state = initialState();
  #title: string | undefined;
  #status: string | undefined;

  constructor(private readonly terminal: Terminal) {
    this.#followKeyboard();
    this.#on({ prefix: '?', final: 'h' }, (modes) => {
      for (const mode of modes) if (PRIVATE_MODES.includes(mode)) this.#state.privateModes.add(mode);
    });
    this.#on({ prefix: '?', final: 'l' }, (modes) => {
      for (const mode of modes) this.#state.privateModes.delete(mode);
    });
    this.#on({ intermediates: ' ', final: 'q' }, ([shape = 0]) => (this.#state.cursorShape = shape));
    terminal.onTitleChange((title) => (this.#title = title));
    terminal.parser.registerOscHandler(STATUS_OSC, (status) => {
      if (!status.startsWith('?')) this.#status = status;
      return true;
    });
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.#state = initialState();
      return false;
    });
  }

  /** The title, and the status that the agent last reported. */
  labels(): string {
    const title = this.#title === undefined ? '' : `\x1b]0;${this.#title}\x07`;
    return title + (this.#status === undefined ? '' : `\x1b]${STATUS_OSC};${this.#status}\x1b\\`);
  }

  /** Builds one screen's stack of keyboard flags, in a terminal that has none. */
  keyboardOf(buffer: Buffers): string {
    const [first, ...pushed] = this.#state.keyboard[buffer];
    return (first ? `\x1b[=${first};1u` : '') + pushed.map((flags) => `\x1b[>${flags}u`).join('');
  }

  /** The other modes, and the keyboard flags in force. A terminal that has them already is not changed. */
  current(): string {
    const { privateModes, modifyOtherKeys, cursorShape } = this.#state;
    const flags = this.#stack.at(-1);
    return [
      flags ? `\x1b[=${flags};1u` : '',
      modifyOtherKeys ? `\x1b[>4;${modifyOtherKeys}m` : '',
      ...[...privateModes].map((mode) => `\x1b[?${mode}h`),
      cursorShape ? `\x1b[${cursorShape} q` : '',
    ].join('');
  }

  get #stack(): number[] {
    return this.#state.keyboard[this.terminal.buffer.active.type];
  }

  #followKeyboard(): void {
    this.#on({ prefix: '>', final: 'u' }, ([flags = 0]) => {
      if (this.#stack.push(flags) > MAX_STACK) this.#stack.shift();
    });
    this.#on({ prefix: '<', final: 'u' }, ([count = 1]) => {
      this.#stack.splice(-Math.max(count, 1));
      if (this.#stack.length === 0) this.#stack.push(0);
    });
    this.#on({ prefix: '=', final: 'u' }, ([flags = 0, how = 1]) => {
      const old = this.#stack.pop() ?? 0;
      this.#stack.push(how === 2 ? old | flags : how === 3 ? old & ~flags : flags);
    });
    this.#on({ prefix: '>', final: 'm' }, ([resource, level = 0]) => {
      if (resource === 4) this.#state.modifyOtherKeys = level;
    });
  }

  /** The terminal's own handler still runs. */
  #on(id: IFunctionIdentifier, follow: (numbers: number[]) => unknown): void {
    this.terminal.parser.registerCsiHandler(id, (parameters) => {
      follow(parameters.filter((each) => typeof each === 'number'));
      return false;
    });
  }
}
