import { join } from 'node:path';
import { Id } from '../../../shared/model';
import {
  type Archive,
  defaultAgent,
  type Home,
  homeFolderOf,
  keyOfHome,
  type Label,
  type Progress,
  type Transcript,
} from '../../agents';
import { messageOf } from '../../system/errors';
import { Emitter } from '../../system/events';
import { paced } from '../../system/pace';
import type { Copy as Comparable } from '../copies';
import { LabelCache } from '../labelCache';
import type { History, SessionList, StoredSession } from '../port';
import { newestFirst } from '../updatedAt';
import { statNow } from './copying';
import type { KeptCopies } from './keptCopies';

/** Those that are asked for together share one walk of the config folder. */
const AT_ONCE = 500;

interface Copy {
  readonly id: string;
  readonly home: Home;
  /** The agent's own file. */
  readonly original?: Transcript;
  /** Only this account was asked for, so what the conversation went on to in another is left out. */
  readonly isAlone: boolean;
}

/** A conversation that is read from our copy, since its agent has deleted all or the start of it. */
interface KeptSession extends StoredSession {
  readonly kept: true;
}

export function isKept(session: StoredSession): session is KeptSession {
  return 'kept' in session;
}

/** The conversations that only a kept copy has whole. */
export class KeptHistory {
  readonly #changed = new Emitter();
  /** Fires when one is deleted, or that is undone. */
  readonly onDidChange = this.#changed.event;
  /** The agents' history, with these conversations in it. */
  readonly history: History;
  /** By session id, with the state of both files when it was worked out. */
  readonly #known = new Map<string, { readonly basis: string; readonly session?: KeptSession }>();
  readonly #labelOf = new WeakMap<KeptSession, Label>();
  readonly #progress = new WeakMap<KeptSession, Progress>();
  readonly #archive: Archive;
  readonly #labels: LabelCache;

  constructor(
    private readonly originals: History,
    private readonly copies: KeptCopies,
    private readonly userHome: string,
  ) {
    const folder = join(copies.dataFolder, 'kept');
    this.#archive = defaultAgent.openArchive(folder);
    this.#labels = new LabelCache(join(copies.dataFolder, 'cache'), { agent: defaultAgent.id, folder });
    this.history = {
      ...originals,
      list: (home) => this.#list(home),
      find: (id, home) => this.#find(id, home),
    };
  }

  /** Moves the copy to the trash. Returns what undoes that. */
  async delete(sessionId: string): Promise<() => Promise<void>> {
    const undo = await this.copies.trash(sessionId);
    this.#changed.fire();
    return async () => {
      await undo();
      this.#changed.fire();
    };
  }

  /** Returns false if there is no copy. */
  async putBack(sessionId: string, homeFolder: string): Promise<boolean> {
    return (await this.#has(sessionId)) && this.copies.putBack(sessionId, homeFolder);
  }

  /** With the config folder that it was made in. */
  async copyOf(sessionId: string): Promise<{ copy: Comparable; homeFolder: string | undefined } | undefined> {
    if (!(await this.#has(sessionId))) return undefined;
    return { copy: this.copies.asCopy(sessionId), homeFolder: this.copies.homeFolderOf(sessionId) };
  }

  /** For a plan that changes nothing: it only says whether there is a copy. */
  readonly dryRun: Pick<KeptHistory, 'putBack' | 'copyOf'> = {
    putBack: (sessionId) => this.#has(sessionId),
    copyOf: (sessionId) => this.copyOf(sessionId),
  };

  async #has(sessionId: string): Promise<boolean> {
    return Boolean(await this.copies.sizeOf(sessionId));
  }

  async #list(only?: Home): Promise<SessionList> {
    const listed = await this.originals.list(only);
    const problems = [...listed.problems];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const ids = await this.copies.ids().catch(note);
    const kept: KeptSession[] = [];
    const pace = paced();
    for (const copy of await this.#candidates(ids, listed, only, note)) {
      const session = await this.#sessionOf(copy).catch((error: unknown) => void note(error));
      if (session) kept.push(session);
      await pace();
    }
    if (!only) {
      const labels = new Map(kept.map((session) => [session.transcript, this.#labelOf.get(session) ?? {}]));
      await this.#labels.keepOnly(labels).catch(note);
    }
    const shown = kept.filter(({ blank }) => !blank);
    if (shown.length === 0) return { sessions: listed.sessions, problems };
    const replaced = new Set(shown.map(({ transcript }) => transcript.id));
    const sessions = [...listed.sessions.filter(({ transcript }) => !replaced.has(transcript.id)), ...shown];
    return { sessions: newestFirst(sessions), problems };
  }

  /** The copies that may have more than the agent has. Most are the same as its file, and are passed over unread. */
  async #candidates(
    ids: readonly string[],
    { sessions, problems }: SessionList,
    only: Home | undefined,
    note: (error: unknown) => [],
  ): Promise<Copy[]> {
    if (ids.length === 0) return [];
    const listed = new Map(sessions.map((session) => [session.transcript.id, session]));
    // What a listing without problems lacks is not there.
    const complete = new Set(
      problems.length > 0 ? [] : (only ? [only] : this.originals.homes()).map(keyOfHome),
    );
    const [copies, unsure, pace] = [[] as Copy[], [] as Copy[], paced()];
    for (const id of ids) {
      try {
        const copy = this.#copyOf(id, only, listed.get(id));
        if (copy) (copy.original || complete.has(keyOfHome(copy.home)) ? copies : unsure).push(copy);
      } catch (error) {
        note(error);
      }
      await pace();
    }
    while (unsure.length > 0) {
      const locating = unsure.splice(0, AT_ONCE).map((copy) => this.#withOriginal(copy).catch(note));
      copies.push(...(await Promise.all(locating)).flat());
    }
    return copies;
  }

  async #find(id: string, only?: Home): Promise<StoredSession | undefined> {
    const original = await this.originals.find(id, only);
    const kept = await this.#findCopy(id, only, original).catch((error: unknown) => {
      // The listing reports a copy that cannot be read.
      if (!original) throw error;
      return undefined;
    });
    return kept ?? original ?? this.#findSubagent(id, only);
  }

  async #findCopy(id: string, only?: Home, found?: StoredSession): Promise<KeptSession | undefined> {
    const copy = this.#copyOf(id, only, found);
    const session = copy && (await this.#sessionOf(found ? copy : await this.#withOriginal(copy)));
    if (!session) return undefined;
    const progress = this.#progress.get(session) ?? (await this.#archive.progress(session.transcript));
    this.#progress.set(session, progress);
    return { ...session, ...progress };
  }

  async #findSubagent(id: string, only?: Home): Promise<KeptSession | undefined> {
    if (only && only.agent !== defaultAgent.id) return undefined;
    const parents = async (): Promise<Transcript[]> =>
      (await this.copies.ids()).map((each) => this.#unstated(each));
    const found = await defaultAgent.expiry?.findSubagent(id, parents);
    if (!found) return undefined;
    const { parentId, transcript } = found;
    const home = this.#homeOf(parentId);
    if (only && keyOfHome(only) !== keyOfHome(home)) return undefined;
    return { ...(await this.#archive.label(transcript)), parentId, home, transcript, kept: true };
  }

  /** Undefined if there is no copy, or it is the same as the agent's own file. */
  #copyOf(id: string, only?: Home, found?: StoredSession): Copy | undefined {
    // The id becomes part of a path.
    if (!Id.safeParse(id).success) return undefined;
    if (found && this.copies.isSameAs(id, found.transcript.file)) return undefined;
    if (!statNow(this.copies.fileOf(id))?.size) return undefined;
    const home = found?.home ?? this.#homeOf(id);
    return only && keyOfHome(only) !== keyOfHome(home)
      ? undefined
      : { id, home, original: found?.transcript, isAlone: only !== undefined };
  }

  #homeOf(id: string): Home {
    const agent = defaultAgent.id;
    return { agent, folder: this.copies.homeFolderOf(id) ?? homeFolderOf({ agent }, this.userHome) };
  }

  async #withOriginal(copy: Copy): Promise<Copy> {
    return { ...copy, original: await this.originals.locate(copy.id, copy.home) };
  }

  /** Undefined if the agent's own file is whole. */
  async #sessionOf({ id, home, original, isAlone }: Copy): Promise<KeptSession | undefined> {
    const statCopy = (): Promise<Transcript | undefined> => this.#archive.restat(this.#unstated(id));
    let transcript = await statCopy();
    const basis = [keyOfHome(home), isAlone, original?.file, original?.stamp, transcript?.stamp].join('\0');
    const known = this.#known.get(id);
    if (known?.basis === basis) return known.session;

    let session: KeptSession | undefined;
    const wentOnIn = original && (await this.copies.homeAheadOf(id, original.file, home.folder));
    const isNeeded = wentOnIn
      ? !isAlone
      : !original || (await this.copies.hasEarlierTurnsThan(id, original.file));
    if (isNeeded) {
      if (original && !wentOnIn) {
        // A running agent is followed through this, so the copy must have its newest turns too.
        await this.copies.keep(id, original.file, home.folder);
        transcript = await statCopy();
      }
      const label = transcript && (this.#labels.get(transcript) ?? (await this.#archive.label(transcript)));
      session = transcript && {
        ...label,
        home: { ...home, folder: wentOnIn ?? home.folder },
        transcript,
        kept: true,
      };
      if (session && label) this.#labelOf.set(session, label);
    }
    this.#known.set(id, { basis, session });
    return session;
  }

  #unstated(id: string): Transcript {
    return { id, file: this.copies.fileOf(id), stamp: '', modifiedAt: 0 };
  }
}
