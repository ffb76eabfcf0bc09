import type { Terminal } from '@xterm/headless';

/** After its ESC. */
const COLOUR_REPORT = /\](1[012]);(rgba?:[0-9a-f/]{5,19})/gi;

/** Answers OSC 10, 11 and 12, which a headless terminal does not. An agent may pick its shades by them. */
export class Colours {
  /** Text, background and cursor. Dark until a real terminal has answered. */
  readonly #known = new Map([
    [10, 'rgb:cccc/cccc/cccc'],
    [11, 'rgb:1818/1818/1818'],
    [12, 'rgb:cccc/cccc/cccc'],
  ]);

  constructor(terminal: Terminal, answer: (text: string) => void) {
    for (const first of this.#known.keys()) {
      terminal.parser.registerOscHandler(first, (requests) => {
        // `10;?;?` asks for 10 and 11.
        requests.split(';').forEach((request, index) => {
          const colour = this.#known.get(first + index);
          if (request === '?' && colour) answer(`\x1b]${first + index};${colour}\x1b\\`);
        });
        return true;
      });
    }
  }

  learnFrom(input: Buffer): void {
    if (!input.includes('\x1b]1')) return;
    for (const [, which, colour = ''] of input.toString('latin1').matchAll(COLOUR_REPORT))
      this.#known.set(Number(which), colour);
  }
}
