import { isDeepStrictEqual } from 'node:util';
import { findTerminalAgent } from '../agents';
import type { Holder, Keeper, Terms } from '../holder/port';
import { ScreenReader } from '../sessions/screenReader';
import type { HeldOutput } from '../sessions/shownModes';
import type { OpenTerminal } from '../windows/openTerminal';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';

interface Parts {
  readonly window: ThisWindow;
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly onPrint: (output: HeldOutput) => void;
}

/** A holder that this peer keeps. Its agent's output reaches its open terminal as a tab's would. */
export class KeptHolder {
  /** Its client and that one's ancestors, while that runs in one of this window's tabs. */
  clientLine: readonly number[] = [];
  /** Since when its tab has had no client. */
  unshownSince: number | undefined;
  #reader: ScreenReader | undefined;

  constructor(
    readonly holder: Holder,
    readonly keeper: Keeper,
    private terms: Terms,
    private readonly parts: Parts,
  ) {
    keeper.onDidPrint((output) => this.#read(output));
  }

  get open(): OpenTerminal | undefined {
    return this.parts.window.terminals.find(({ holder }) => holder?.id === this.holder.id);
  }

  get complaint(): string | undefined {
    return this.#reader?.complaint;
  }

  setTerms(terms: Terms): void {
    if (isDeepStrictEqual(terms, this.terms)) return;
    if (terms.watches !== this.terms.watches) this.#reader = undefined;
    this.terms = terms;
    this.keeper.setTerms(terms);
  }

  /** For a new open terminal, which knows nothing of the screen yet. */
  watchAfresh(): void {
    this.setTerms({ ...this.terms, watches: false });
  }

  #read(output: string): void {
    const { window, store, onPrint } = this.parts;
    const { open } = this;
    const saved = store.locate(open?.id ?? '')?.terminal;
    const agent = saved?.kind === 'agent' ? findTerminalAgent(saved.agent) : undefined;
    if (!open || !agent?.screen || !this.terms.watches) return;
    this.#reader ??= new ScreenReader(agent.screen, 'holder');
    for (const event of this.#reader.read(output)) window.apply(open, event);
    onPrint({ run: open, agent: agent.id, output });
  }
}
