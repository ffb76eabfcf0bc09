import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import type { Size } from '../protocol';
import { Colours } from './colours';
import { Modes } from './modes';

/** VS Code's default. A line takes 12 bytes for each column. */
const SCROLLBACK = 1000;
const LINK_OSC = 8;
const CLEAR = '\x1b[0m\x1b[H\x1b[2J';
const TO_ALTERNATE = '\x1b[?1049h';

/** Not in the public API of the pinned version. */
interface Internals {
  readonly _core: {
    readonly _inputHandler: { parse(data: Uint8Array): void };
    readonly buffer: { readonly scrollTop: number };
  };
}

/** What the agent has drawn, in memory only. */
export class Screen {
  readonly modes: Modes;
  readonly colours: Colours;
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();

  /** `answer` gets what a terminal would reply to each query. */
  constructor(size: Size, answer: (text: string) => void) {
    this.#terminal = new Terminal({
      ...size,
      scrollback: SCROLLBACK,
      allowProposedApi: true,
      logLevel: 'off',
      vtExtensions: { kittyKeyboard: true },
    });
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.loadAddon(new Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    this.#terminal.onData(answer);
    // A snapshot cannot carry a link, and xterm.js would store it anew at each repaint.
    this.#terminal.parser.registerOscHandler(LINK_OSC, () => true);
    this.modes = new Modes(this.#terminal);
    this.colours = new Colours(this.#terminal, answer);
  }

  /** Parses at once. So a snapshot is never behind, and the pty is read no faster than it can be parsed. */
  write(bytes: Buffer): void {
    this.#core._inputHandler.parse(bytes);
  }

  resize({ cols, rows }: Size): void {
    this.#terminal.resize(cols, rows);
  }

  /** Draws it all in another terminal of the same size. It is made from state, so it holds no query. */
  snapshot(scrollback = SCROLLBACK): string {
    const [normal = '', alternate] = this.#serializer.serialize({ scrollback }).split(TO_ALTERNATE);
    return [
      this.modes.labels(),
      CLEAR,
      this.modes.keyboardOf('normal'),
      normal,
      // The addon ends the first screen with the current colours, which would fill the second.
      alternate === undefined
        ? ''
        : `\x1b[0m${TO_ALTERNATE}${this.modes.keyboardOf('alternate')}${alternate}`,
      this.#cursor(),
      this.modes.current(),
    ].join('');
  }

  /** The addon sets the scroll region last, and that sends the cursor home. */
  #cursor(): string {
    const { buffer, cols, modes } = this.#terminal;
    const { cursorX, cursorY } = buffer.active;
    const top = modes.originMode ? this.#core.buffer.scrollTop : 0;
    // No sequence puts the cursor past the last column, where it waits to wrap.
    return cursorX < cols ? `\x1b[${cursorY - top + 1};${cursorX + 1}H` : '';
  }

  get #core(): Internals['_core'] {
    return (this.#terminal as unknown as Internals)._core;
  }
}
