import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { type AgentTerminal, Id } from '../../../shared/model';
import type { Expiry } from '../../../shared/snapshots';
import { type Home, homeFolderOf, labelOfAgent, type Transcript } from '../../agents';
import type { AgentSettings } from '../../agents/settings';
import { keptByOtherEditors } from '../../agents/sharedSettings';
import type { ReportError } from '../../system/errors';
import { type Disposable, Emitter } from '../../system/events';
import { faultOf } from '../../system/faults';
import { paced } from '../../system/pace';
import { coalesce } from '../../system/scheduling';
import type { Ui } from '../../system/ui';
import { allTerminals } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { terminalTitle } from '../../workspaces/titles';
import type { ConversationNotes } from '../notes';
import type { History } from '../port';
import { expires, Retention } from './expiry';
import type { KeptCopies } from './keptCopies';
import { isKept } from './keptHistory';
import { locateLatest } from './latest';
import { PinHomes } from './pinHomes';
import { bytesOfConversation } from './sideFiles';
import { SpareCopies } from './spareCopies';

interface Parts {
  readonly copies: KeptCopies;
  readonly dataFolder: string;
  readonly editorId: string;
  readonly userHome: string;
  readonly store: WorkspaceStore;
  readonly notes: Pick<ConversationNotes, 'all' | 'problem'>;
  readonly history: History;
  readonly settings: Pick<AgentSettings, 'keepsTranscripts' | 'keepsAllTranscripts'>;
  readonly reportError: ReportError;
  readonly ui: Ui;
}

interface Holdings {
  readonly expiries: Readonly<Record<string, Expiry>>;
  readonly kept: { readonly count: number; readonly bytes: number };
}

type OtherEditors = Awaited<ReturnType<typeof keptByOtherEditors>>;

/** A review follows every turn, so it looks at every conversation and every copy only this often. */
const THOROUGH_EVERY_MS = 3_600_000;
/** The more side files a conversation has, the longer a look at them must last. */
const REST_PER_FILE_MS = 100;
const FILES_WITHOUT_REST = 100;

/** Saves conversations from agents that delete old ones: those that are pinned, that workspaces hold, or all. */
export class TranscriptBackup implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly copies: KeptCopies;
  readonly #spare: SpareCopies;
  readonly #pins: PinHomes;
  readonly #stop = new AbortController();
  /** By session id, as are the next two: the transcript as it was when its side files were last copied. */
  readonly #sides = new Map<string, { readonly basis: string; readonly restsUntil: number }>();
  /** Of the copies that have not changed since they were measured. */
  readonly #bytes = new Map<string, number | undefined>();
  #recent = new Map<string, Home>();
  #thorough = { keepsAll: false, dueAt: 0 };
  #state: Holdings = { expiries: {}, kept: { count: 0, bytes: 0 } };

  constructor(private readonly parts: Parts) {
    this.copies = parts.copies;
    this.#spare = new SpareCopies(parts);
    this.#pins = new PinHomes(parts.notes, parts.history);
  }

  get state(): Holdings {
    return this.#state;
  }

  get keepsAll(): boolean {
    const { settings } = this.parts;
    return settings.keepsTranscripts() && settings.keepsAllTranscripts();
  }

  /** These may have grown. The next review copies those that are wanted. */
  notice(sessions: readonly { readonly id: string; readonly home: Home }[]): void {
    for (const { id, home } of sessions) {
      if (this.keepsAll && expires(home)) this.#recent.set(id, home);
      this.#pins.see(id, home);
    }
  }

  /** Brings one copy up to date, with its side files. */
  async keep({ id, file, stamp }: Transcript, home: Home): Promise<void> {
    const { copies } = this;
    // The id becomes part of a path.
    if (!Id.safeParse(id).success) return;
    if (!copies.isSameAs(id, file)) {
      this.#bytes.delete(id);
      if ((await copies.sizeOf(id)) === undefined) this.#sides.delete(id);
      await copies.keep(id, file, home.folder);
    }
    const [last, basis] = [this.#sides.get(id), `${file}\0${stamp}`];
    if (last && (last.basis === basis || Date.now() < last.restsUntil)) return;
    this.#bytes.delete(id);
    await copies.notePlace(id, file, home.folder);
    const count = await copies.keepSideFiles(id, file);
    this.#sides.set(id, { basis, restsUntil: Date.now() + (count - FILES_WITHOUT_REST) * REST_PER_FILE_MS });
  }

  readonly review = coalesce(async () => {
    const { store, notes, settings, userHome, dataFolder, editorId, reportError } = this.parts;
    const { keepsAll } = this;
    const isThorough = keepsAll !== this.#thorough.keepsAll || Date.now() >= this.#thorough.dueAt;
    if (isThorough) {
      this.#thorough = { keepsAll, dueAt: Date.now() + THOROUGH_EVERY_MS };
      // A subagent can write while its conversation does not.
      this.#sides.clear();
      await this.#pins.findAll();
    }
    const held = new Map(
      allTerminals(store.workspaces).flatMap(({ terminal }) =>
        terminal.kind === 'agent' && terminal.session?.recorded && expires(terminal)
          ? [[terminal.session.id, terminal] as const]
          : [],
      ),
    );
    const homes = new Map([...this.#recent, ...this.#pins.all()]);
    this.#recent = new Map();
    for (const [id, terminal] of held)
      homes.set(id, { agent: terminal.agent, folder: homeFolderOf(terminal, userHome) });

    const [expiries, retention, pace] = [{} as Record<string, Expiry>, new Retention(), paced()];
    for (const { id, home, transcript } of await this.#locate(homes)) {
      if (this.#stop.signal.aborted) return;
      const terminal = held.get(id);
      // A copy that is left for another editor must not fall behind.
      const isWanted = terminal ? settings.keepsTranscripts() || (await this.#hasCopy(id)) : keepsAll;
      if (transcript && (isWanted || notes.all.get(id)?.pinned))
        await this.keep(transcript, home).catch(reportError);
      const expiry =
        terminal && (await this.#expiryOf(id, terminal, home, transcript, retention).catch(reportError));
      if (expiry) expiries[id] = expiry;
      await pace();
    }
    const others = await keptByOtherEditors(dataFolder, editorId);
    if (isThorough && this.#leavesAll(others)) await this.#keepEvery(keepsAll);
    const state = { expiries, kept: await this.#tidy(held, others, isThorough) };
    if (isDeepStrictEqual(state, this.#state)) return;
    this.#state = state;
    this.#changed.fire();
  });

  dispose(): void {
    this.#stop.abort();
  }

  /** Asked for together, they are found in one walk. */
  async #locate(
    homes: ReadonlyMap<string, Home>,
  ): Promise<{ id: string; home: Home; transcript: Transcript | undefined }[]> {
    const { reportError } = this.parts;
    const locating = [...homes].map(([id, home]) =>
      locateLatest(id, home, this.parts).then(
        (found) => [{ id, ...found }],
        (error: unknown) => (reportError(error), []),
      ),
    );
    return (await Promise.all(locating)).flat();
  }

  /** A copy that cannot be looked at is reported when it is tidied. */
  async #hasCopy(id: string): Promise<boolean> {
    return (await this.copies.sizeOf(id).catch(() => undefined)) !== undefined;
  }

  /** Whether every copy stays. A file that cannot be read may still ask for any of them. */
  #leavesAll(others: OtherEditors): boolean {
    const { store, notes } = this.parts;
    return this.keepsAll || others.all || store.problems.length > 0 || notes.problem !== undefined;
  }

  /** Without `keepsAll`, only those that have a copy. The oldest first, since they are the next to be deleted. */
  async #keepEvery(keepsAll: boolean): Promise<void> {
    const { history, reportError } = this.parts;
    const sessions = (await history.list()).sessions.filter(({ home }) => expires(home)).reverse();
    // Of one that is listed from its copy, the agent may still have the later part, with new subagents.
    const fromCopies = new Map(sessions.filter(isKept).map(({ transcript, home }) => [transcript.id, home]));
    const originals = [...sessions.filter((each) => !isKept(each)), ...(await this.#locate(fromCopies))];
    const pace = paced();
    for (const { transcript, home } of originals) {
      if (this.#stop.signal.aborted || this.keepsAll !== keepsAll) return;
      try {
        if (transcript && (keepsAll || (await this.#hasCopy(transcript.id))))
          await this.keep(transcript, home);
      } catch (error) {
        reportError(error);
        // Every other one would fail too.
        if (faultOf(error) === 'full' || faultOf(error) === 'read-only') return;
      }
      await pace();
    }
  }

  async #expiryOf(
    id: string,
    terminal: AgentTerminal,
    home: Home,
    transcript: Transcript | undefined,
    retention: Retention,
  ): Promise<Expiry | undefined> {
    const { ui } = this.parts;
    const kept = (await this.copies.sizeOf(id)) !== undefined;
    if (kept) await this.copies.noteHomeFolder(id, home.folder);
    if (!transcript) return { daysLeft: 0, gone: true, kept };
    const daysLeft = await retention.daysLeftIfFew(transcript, home, terminal.cwd);
    if (daysLeft === undefined) return undefined;
    if (!kept && !this.#state.expiries[id]) {
      const message = l10n.t(
        '{2} will delete the conversation of "{0}", and no copy is kept. Days left: {1}. Using it starts them afresh.',
        terminalTitle(terminal),
        daysLeft,
        labelOfAgent(terminal.agent).label,
      );
      ui.notify('warning', message, {
        title: l10n.t('Keep Copies'),
        run: () => ui.open({ setting: 'aiWorkspace.keepTranscripts' }),
      });
    }
    return { daysLeft, gone: false, kept };
  }

  async #tidy(
    held: ReadonlyMap<string, AgentTerminal>,
    others: OtherEditors,
    isThorough: boolean,
  ): Promise<Holdings['kept']> {
    const { notes, settings } = this.parts;
    const keeps = settings.keepsTranscripts() || others.held;
    const wantsAll = this.#leavesAll(others);
    const ids = await this.copies.ids();
    const isWanted = (id: string): boolean =>
      wantsAll || (held.has(id) && keeps) || notes.all.get(id)?.pinned !== undefined;
    if (isThorough) {
      this.#spare.forget();
      this.#bytes.clear();
    }
    const unwanted = ids.filter((id) => !isWanted(id));
    for (const id of await this.#spare.remove(unwanted, keeps, this.#stop.signal)) this.#bytes.delete(id);

    const [kept, pace] = [{ count: 0, bytes: 0 }, paced()];
    for (const id of ids) {
      const bytes = this.#bytes.get(id) ?? (await bytesOfConversation(this.copies.fileOf(id)));
      this.#bytes.set(id, bytes);
      kept.count += bytes === undefined ? 0 : 1;
      kept.bytes += bytes ?? 0;
      await pace();
    }
    return kept;
  }
}
