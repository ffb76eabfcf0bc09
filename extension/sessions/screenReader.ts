import { stripVTControlCharacters } from 'node:util';
import type { TerminalSignals } from '../agents';
import type { ScreenCapability } from '../agents/descriptor';
import { printable } from '../system/printable';
import { shortened } from '../system/text';
import type { OutputSource, TerminalEvent } from '../windows/openTerminal';

const LONGEST_COMPLAINT = 160;
const KEPT_OUTPUT = 4000;

/** Turns one stream of an agent's output into its terminal's events. */
export class ScreenReader {
  readonly #readSignals: ((output: string) => readonly TerminalSignals[]) | undefined;
  #lastOutputAt = Date.now();
  #firstOutput = '';

  constructor(
    private readonly screen: ScreenCapability,
    private readonly source: OutputSource,
  ) {
    this.#readSignals = screen.createSignalReader?.();
  }

  /** A program that refuses its arguments says so in its first line, unless it has begun to draw its screen. */
  get complaint(): string | undefined {
    const text = stripVTControlCharacters(this.#firstOutput);
    const line = (/\berror:.*/i.exec(text) ?? /\S.*/.exec(text))?.[0];
    return line && shortened(printable(line.trim()), LONGEST_COMPLAINT);
  }

  read(output: string): TerminalEvent[] {
    if (this.#firstOutput.length < KEPT_OUTPUT) this.#firstOutput += output.slice(0, KEPT_OUTPUT);
    const [command, lastOutputAt] = [this.source, this.#lastOutputAt];
    this.#lastOutputAt = Date.now();
    const notice = this.screen.noticeShownIn(output);
    return [
      ...(this.#readSignals?.(output) ?? []).map((signals): TerminalEvent => ({
        type: 'signalled',
        command,
        signals,
        lastOutputAt,
      })),
      ...(notice ? [{ type: 'noticeShown', command, notice } as const] : []),
    ];
  }
}
