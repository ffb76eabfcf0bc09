import type { HistoryLine, HistoryView, RequestedState } from '../../shared/sessions';
import type { AgentSettings } from '../agents/settings';
import type { TranscriptBackup } from '../history/kept/backup';
import type { ConversationNotes } from '../history/notes';
import type { History } from '../history/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { ReportError } from '../system/errors';
import { paced } from '../system/pace';
import { coalesce } from '../system/scheduling';
import { type Catalogue, type Losses, readCatalogue } from './catalogue';
import { arrangeHistory } from './historyLines';

export interface HistorySources {
  readonly history: History;
  readonly liveSessions: Pick<LiveSessions, 'all' | 'onDidChange'>;
  readonly notes: Pick<ConversationNotes, 'all' | 'problem' | 'isKeepAllAnswered' | 'onDidChange'>;
  readonly backup: Pick<TranscriptBackup, 'copies' | 'state' | 'onDidChange'>;
  readonly settings: AgentSettings;
  readonly reportError: ReportError;
}

type Slices = Pick<RequestedState, 'history' | 'filterChoices' | 'keepAllOffer'>;

/** Several screens of them, so that scrolling seldom waits. */
const LINES_SENT = 400;
const LOADING = { loading: true, count: 0, hiddenCount: 0, length: 0, start: 0, lines: [], problems: [] };

/** The part of History that one page shows, and what it can be filtered by. */
export class HistoryFeed {
  #view: HistoryView | undefined;
  #wantsChoices = false;
  /** Held only while the page wants something of it. */
  #catalogue: Catalogue | undefined;
  #roots: Catalogue['roots'] = new Map();

  constructor(
    private readonly parts: HistorySources,
    private readonly losses: Losses,
    private readonly set: (slices: Partial<Slices>) => void,
  ) {}

  show(view: HistoryView | undefined): void {
    const isOpening = !this.#view;
    this.#view = view;
    if (!view) this.set({ history: null, keepAllOffer: null });
    else if (isOpening) this.set({ history: LOADING });
    if (isOpening || !view) this.reload();
    else this.#run(this.#arrange);
  }

  showChoices(wanted: boolean): void {
    this.#wantsChoices = wanted;
    this.set({ filterChoices: (wanted ? this.#catalogue?.choices : undefined) ?? null });
    if (!wanted || !this.#catalogue) this.#runIfWanted(wanted);
  }

  clear(): void {
    [this.#view, this.#wantsChoices, this.#catalogue] = [undefined, false, undefined];
  }

  /** For when conversations may have come, gone or been renamed. */
  reload(): void {
    this.#runIfWanted(this.#isWanted());
  }

  /** For when only what is noted of them has changed. */
  rearrange(): void {
    this.#run(this.#arrange);
  }

  /** It measures every conversation, but only while it has not been answered. */
  reconsiderOffer(): void {
    this.#run(this.#offer);
  }

  /** Undefined for a project that has no conversation. */
  async rootOf(project: string): Promise<string | undefined> {
    if (!this.#roots.has(project)) this.#roots = (await readCatalogue(this.parts.history)).roots;
    return this.#roots.get(project);
  }

  #isWanted(): boolean {
    return this.#view !== undefined || this.#wantsChoices;
  }

  #runIfWanted(loads: boolean): void {
    if (loads) this.#run(this.#load);
    else if (!this.#isWanted()) this.#catalogue = undefined;
  }

  #run(work: () => Promise<void>): void {
    work().catch(this.parts.reportError);
  }

  readonly #load = coalesce(async () => {
    if (!this.#isWanted()) return;
    const catalogue = await readCatalogue(this.parts.history);
    if (!this.#isWanted()) return;
    [this.#catalogue, this.#roots] = [catalogue, catalogue.roots];
    if (this.#wantsChoices) this.set({ filterChoices: catalogue.choices });
    await this.#arrange();
    this.reconsiderOffer();
  });

  readonly #arrange = coalesce(async () => {
    const [view, catalogue] = [this.#view, this.#catalogue];
    if (!view || !catalogue) return;
    const { liveSessions, notes } = this.parts;
    const [live, noted, pace] = [new Set(liveSessions.all.map(({ id }) => id)), notes.all, paced()];
    const { lines: all, ...counts } = await arrangeHistory(catalogue.entries, view, {
      isLive: (id) => live.has(id),
      isPinned: (id) => noted.get(id)?.pinned !== undefined,
      isHidden: (id) => noted.get(id)?.hidden === true,
    });
    const start = Math.max(0, Math.min(view.start, all.length - LINES_SENT));
    const lines: HistoryLine[] = [];
    for (const line of all.slice(start, start + LINES_SENT)) {
      await pace();
      if ('kind' in line) lines.push({ heading: line });
      else
        lines.push({ row: await this.losses.withMarks(catalogue.rowOf(line.session), line.session, noted) });
    }
    const problems = [...catalogue.problems, ...(notes.problem === undefined ? [] : [notes.problem])];
    if (this.#view)
      this.set({ history: { loading: false, ...counts, length: all.length, start, lines, problems } });
  });

  #isOfferDue(): boolean {
    const { notes, settings } = this.parts;
    const isOpen = !notes.isKeepAllAnswered && notes.problem === undefined;
    return (
      this.#view !== undefined && isOpen && settings.keepsTranscripts() && !settings.keepsAllTranscripts()
    );
  }

  readonly #offer = coalesce(async () => {
    const offer = this.#isOfferDue() ? await this.losses.offerFor(this.#catalogue?.entries ?? []) : null;
    this.set({ keepAllOffer: this.#isOfferDue() ? offer : null });
  });
}
