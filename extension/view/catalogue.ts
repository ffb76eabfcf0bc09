import type { Choice, FilterChoices, KeepAllOffer, ListedRow, PastRow } from '../../shared/sessions';
import { labelOfAgent, type Transcript } from '../agents';
import { hasTimeOf, statNow } from '../history/kept/copying';
import { expires, Retention } from '../history/kept/expiry';
import type { KeptCopies } from '../history/kept/keptCopies';
import { isKept } from '../history/kept/keptHistory';
import { bytesOfConversation } from '../history/kept/sideFiles';
import { knownFrom } from '../history/knownSession';
import type { Notes } from '../history/notes';
import { rowMaker } from '../history/pastRows';
import type { History, StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import { digestOf } from '../system/digest';
import { messageOf } from '../system/errors';
import { paced } from '../system/pace';
import { findProjects, projectNamer, type Projects } from '../system/projects';
import type { Placed } from './historyLines';

export interface Entry extends Placed {
  readonly session: StoredSession;
}

/** Every conversation at one moment, ready to be filtered and grouped. Rows are made only of those that are shown. */
export interface Catalogue {
  readonly entries: readonly Entry[];
  readonly choices: FilterChoices;
  /** A project's root, by its id. Pages get no path to send back. */
  readonly roots: ReadonlyMap<string, string>;
  readonly rowOf: (session: StoredSession) => PastRow;
  readonly problems: readonly string[];
}

/** Never rejects. */
export async function readCatalogue(history: History): Promise<Catalogue> {
  const { sessions, problems } = await history
    .list()
    .catch((error: unknown) => ({ sessions: [], problems: [messageOf(error)] }));
  const projects = await findProjects(sessions.map(({ cwd }) => cwd));
  const pace = paced();
  const byRoot = await choicesByRoot(projects);
  const [entries, agents] = [[] as Entry[], new Set<string>()];
  for (const session of sessions) {
    const { transcript, home, cwd = '' } = session;
    const project = byRoot.get(projects.get(cwd)?.root ?? '');
    entries.push({ id: transcript.id, agent: home.agent, updatedAt: updatedAtOf(session), project, session });
    agents.add(home.agent);
    await pace();
  }
  const rowOf = rowMaker(sessions, projects);
  return {
    entries,
    choices: {
      projects: [...byRoot.values()],
      agents: [...agents].sort().map((id) => ({ id, label: labelOfAgent(id).label })),
    },
    roots: new Map([...byRoot].map(([root, { id }]) => [id, root])),
    rowOf: (session) => rowOf(knownFrom(session)),
    problems,
  };
}

async function choicesByRoot(projects: Projects): Promise<Map<string, Choice>> {
  const [nameOf, choices, pace] = [projectNamer(projects.values()), new Map<string, Choice>(), paced()];
  for (const { root, isRepository } of projects.values()) {
    if (!choices.has(root))
      choices.set(root, { id: digestOf(root, 16), label: nameOf({ root, isRepository }) });
    await pace();
  }
  return choices;
}

const RETENTION_MS = 60_000;

/** Tells which conversations will soon be lost. */
export class Losses {
  #retention = { since: 0, days: new Retention() };
  /** By session id. The offer is worked out again at each change, and measuring walks a folder. */
  readonly #measured = new Map<string, { readonly stamp: string; readonly bytes: number }>();

  constructor(private readonly copies: Pick<KeptCopies, 'fileOf'>) {}

  async withMarks(row: PastRow, session: StoredSession, notes: Notes): Promise<ListedRow> {
    return { ...row, hidden: notes.get(row.id)?.hidden, daysLeft: await this.#daysLeft(session) };
  }

  /** Null unless something is about to be lost. */
  async offerFor(entries: readonly Entry[]): Promise<KeepAllOffer | null> {
    const [unkept, pace] = [[] as StoredSession[], paced()];
    let expiring = 0;
    for (const { session } of entries) {
      if (this.#isUnkept(session)) unkept.push(session);
      if ((await this.#daysLeft(session)) !== undefined) expiring++;
      await pace();
    }
    if (expiring === 0 || !unkept[0]) return null;
    let bytes = 0;
    for (const { transcript } of unkept) {
      bytes += await this.#bytesOf(transcript);
      await pace();
    }
    return { agentLabel: labelOfAgent(unkept[0].home.agent).label, expiring, count: unkept.length, bytes };
  }

  async #bytesOf({ id, file, stamp }: Transcript): Promise<number> {
    const known = this.#measured.get(id);
    if (known?.stamp === stamp) return known.bytes;
    const bytes = (await bytesOfConversation(file).catch(() => 0)) ?? 0;
    this.#measured.set(id, { stamp, bytes });
    return bytes;
  }

  async #daysLeft(session: StoredSession): Promise<number | undefined> {
    if (Date.now() - this.#retention.since > RETENTION_MS)
      this.#retention = { since: Date.now(), days: new Retention() };
    const { transcript, home, cwd } = session;
    const daysLeft = await this.#retention.days.daysLeftIfFew(transcript, home, cwd).catch(() => undefined);
    return daysLeft !== undefined && this.#isUnkept(session) ? daysLeft : undefined;
  }

  /** A copy that lacks the last turns does not count. */
  #isUnkept(session: StoredSession): boolean {
    if (!expires(session.home) || isKept(session)) return false;
    try {
      const copy = statNow(this.copies.fileOf(session.transcript.id));
      const original = copy && statNow(session.transcript.file);
      return !copy || (original !== undefined && copy.size < original.size && !hasTimeOf(copy, original));
    } catch {
      // The listing reports a copy that cannot be read.
      return true;
    }
  }
}
