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
  readonly #stop = new AbortController();
  /** By session id, as are the next two: the state of the transcript when its side files were last copied. */
  readonly #sides = new Map<string, { readonly stamp: string; readonly restsUntil: number }>();
  /** Of the copies that have not changed since they were measured. */
  readonly #bytes = new Map<string, number | undefined>();
  #recent = new Map<string, Home>();
  #thorough = { keepsAll: false, dueAt: 0 };
  #state: Holdings = { expiries: {}, kept: { count: 0, bytes: 0 } };

  constructor(private readonly parts: Parts) {
    this.copies = parts.copies;
    this.#spare = new SpareCopies(parts);
  }

  get state(): Holdings {
    return this.#state;
  }

  get keepsAll(): boolean {
    const { settings } = this.parts;
    return settings.keepsTranscripts() && settings.keepsAllTranscripts();
  }

  /** These may have grown. If all are kept, the next review copies them. */
  notice(sessions: readonly { readonly id: string; readonly home: Home }[]): void {
    for (const { id, home } of this.keepsAll ? sessions : []) if (expires(home)) this.#recent.set(id, home);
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
    const last = this.#sides.get(id);
    if (last && (last.stamp === stamp || Date.now() < last.restsUntil)) return;
    this.#bytes.delete(id);
    const count = await copies.keepSideFiles(id, file);
    this.#sides.set(id, { stamp, restsUntil: Date.now() + (count - FILES_WITHOUT_REST) * REST_PER_FILE_MS });
  }

  readonly review = coalesce(async () => {
    const { store, notes, settings, userHome, reportError } = this.parts;
    const { keepsAll } = this;
    const isThorough = keepsAll !== this.#thorough.keepsAll || Date.now() >= this.#thorough.dueAt;
    if (isThorough) this.#thorough = { keepsAll, dueAt: Date.now() + THOROUGH_EVERY_MS };
    const held = new Map(
      allTerminals(store.workspaces).flatMap(({ terminal }) =>
        terminal.kind === 'agent' && terminal.session?.recorded && expires(terminal)
          ? [[terminal.session.id, terminal] as const]
          : [],
      ),
    );
    const homes = this.#recent;
    this.#recent = new Map();
    for (const [id, { pinned }] of notes.all) if (pinned && expires(pinned)) homes.set(id, pinned);
    for (const [id, terminal] of held)
      homes.set(id, { agent: terminal.agent, folder: homeFolderOf(terminal, userHome) });

    const [expiries, retention, pace] = [{} as Record<string, Expiry>, new Retention(), paced()];
    for (const { id, home, transcript } of await this.#locate(homes)) {
      if (this.#stop.signal.aborted) return;
      const terminal = held.get(id);
      const isWanted = terminal ? settings.keepsTranscripts() : keepsAll;
      if (transcript && (isWanted || notes.all.get(id)?.pinned))
        await this.keep(transcript, home).catch(reportError);
      const expiry =
        terminal && (await this.#expiryOf(id, terminal, home, transcript, retention).catch(reportError));
      if (expiry) expiries[id] = expiry;
      await pace();
    }
    if (isThorough && keepsAll) await this.#keepEvery();
    const state = { expiries, kept: await this.#tidy(held, isThorough) };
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
    const { history, reportError } = this.parts;
    const locating = [...homes].map(([id, home]) =>
      history.locate(id, home).then(
        (transcript) => [{ id, home, transcript }],
        (error: unknown) => (reportError(error), []),
      ),
    );
    return (await Promise.all(locating)).flat();
  }

  /** The oldest first, since they are the next to be deleted. */
  async #keepEvery(): Promise<void> {
    const { history, reportError } = this.parts;
    const pace = paced();
    for (const session of (await history.list()).sessions.toReversed()) {
      if (this.#stop.signal.aborted || !this.keepsAll) return;
      try {
        if (expires(session.home) && !isKept(session)) await this.keep(session.transcript, session.home);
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

  async #tidy(held: ReadonlyMap<string, AgentTerminal>, isThorough: boolean): Promise<Holdings['kept']> {
    const { store, notes, settings, dataFolder, editorId } = this.parts;
    const others = await keptByOtherEditors(dataFolder, editorId);
    const keeps = settings.keepsTranscripts() || others.held;
    // A file that cannot be read may still ask for any of them.
    const wantsAll = this.keepsAll || others.all || store.problems.length > 0 || notes.problem !== undefined;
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
