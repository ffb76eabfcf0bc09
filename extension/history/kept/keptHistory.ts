import { Id } from '../../../shared/model';
import { defaultAgent, type Home, homeFolderOf, keyOfHome, type Transcript } from '../../agents';
import { messageOf } from '../../system/errors';
import { Emitter } from '../../system/events';
import type { History, SessionList, StoredSession } from '../port';
import { updatedAtOf } from '../updatedAt';
import { KeptCopies } from './keptCopies';

/** Those that are asked for together share one walk of the config folder, and each opens files. */
const AT_ONCE = 50;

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

  constructor(
    private readonly originals: History,
    private readonly copies: KeptCopies,
    private readonly userHome: string,
  ) {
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

  /** For a plan that changes nothing: it only says whether there is a copy. */
  readonly dryRun: Pick<KeptHistory, 'putBack'> = {
    putBack: (sessionId) => this.#has(sessionId),
  };

  async #has(sessionId: string): Promise<boolean> {
    return Boolean(await this.copies.sizeOf(sessionId));
  }

  async #list(only?: Home): Promise<SessionList> {
    const listed = await this.originals.list(only);
    const problems = [...listed.problems];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const sessions = new Map(listed.sessions.map((session) => [session.transcript.id, session]));
    const ids = await this.copies.ids().catch(note);
    if (ids.length === 0) return { sessions: listed.sessions, problems };
    const add = async (id: string): Promise<void> => {
      const kept = await this.#copyFor(id, only, sessions.get(id));
      if (kept && !kept.blank) sessions.set(id, kept);
    };
    for (const waiting = [...ids]; waiting.length > 0;)
      await Promise.all(waiting.splice(0, AT_ONCE).map((id) => add(id).catch(note)));
    const newestFirst = [...sessions.values()].sort((a, b) => updatedAtOf(b) - updatedAtOf(a));
    return { sessions: newestFirst, problems };
  }

  async #find(id: string, only?: Home): Promise<StoredSession | undefined> {
    const original = await this.originals.find(id, only);
    const kept = await this.#copyFor(id, only, original).catch((error: unknown) => {
      // The listing reports a copy that cannot be read.
      if (!original) throw error;
      return undefined;
    });
    return kept ?? original;
  }

  /** Undefined if there is no copy, or the agent's own file is whole. */
  async #copyFor(id: string, only?: Home, found?: StoredSession): Promise<KeptSession | undefined> {
    // The id becomes part of a path.
    if (!Id.safeParse(id).success || !(await this.#has(id))) return undefined;
    const { copies } = this;
    const folder = (await copies.homeFolderOf(id)) ?? homeFolderOf({ agent: defaultAgent.id }, this.userHome);
    const home = found?.home ?? { agent: defaultAgent.id, folder };
    if (only && keyOfHome(only) !== keyOfHome(home)) return undefined;

    const archive = defaultAgent.openArchive(home.folder);
    const original = found?.transcript ?? (await this.originals.locate(id, home));
    const statCopy = (): Promise<Transcript | undefined> =>
      archive.restat({ id, file: copies.fileOf(id), stamp: '', modifiedAt: 0 });
    const basis = JSON.stringify([home, original, await statCopy()]);
    const known = this.#known.get(id);
    if (known?.basis === basis) return known.session;

    let session: KeptSession | undefined;
    if (!original || (await copies.hasEarlierTurnsThan(id, original.file))) {
      // A running agent is followed through this, so the copy must have its newest turns too.
      if (original) await copies.keep(id, original.file, home.folder);
      const transcript = await statCopy();
      const summary = transcript && {
        ...(await archive.label(transcript)),
        ...(await archive.progress(transcript)),
      };
      session = transcript && { ...summary, home, transcript, kept: true };
    }
    this.#known.set(id, { basis, session });
    return session;
  }
}
