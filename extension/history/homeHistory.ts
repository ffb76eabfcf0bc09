import * as l10n from '@vscode/l10n';
import {
  agentOf,
  type Archive,
  type Home,
  type Label,
  type Listing,
  type LiveRecords,
  type Transcript,
} from '../agents';
import { messageOf } from '../system/errors';
import { paced } from '../system/pace';
import { coalesce } from '../system/scheduling';
import { HomeIndex } from './index/homeIndex';
import { LabelCache } from './labelCache';
import type { SessionList, StoredSession } from './port';

/** A newer copy of a transcript may appear elsewhere. All are searched for afresh this often, and so share a walk. */
const TRUST_LOCATION_MS = 60_000;

/** Some agents show that they run only by writing. The larger their history, the longer a look at it must last. */
const FILES_PER_REST = 250;
const REST_MS = 5000;
const LABELS_PER_PACE = 50;

export interface HomeHistoryOptions {
  readonly cacheFolder: string;
  /** For a program that ends in a moment, and need not notice new files. */
  readonly listsOnce?: boolean;
}

/** The conversations of one config folder, each read again only when it has changed. */
export class HomeHistory {
  readonly archive: Archive;
  readonly index: HomeIndex;
  readonly #labels: LabelCache;
  readonly #listFiles: () => Promise<Listing>;
  readonly #found = new Map<string, { session: StoredSession; period: number }>();
  /** By their parent's id, as of the last listing. */
  #subagents = new Map<string, Transcript[]>();
  #lastScan: { readonly listing: Listing; readonly goodUntil: number } | undefined;

  constructor(
    private readonly home: Home,
    { cacheFolder, listsOnce }: HomeHistoryOptions,
  ) {
    this.archive = agentOf(home.agent).openArchive(home.folder);
    this.#labels = new LabelCache(cacheFolder, home);
    this.index = new HomeIndex(cacheFolder, home, this.archive);
    let listing: Promise<Listing> | undefined;
    this.#listFiles = () => (listsOnce ? (listing ??= this.archive.list()) : this.archive.list());
  }

  readonly list = coalesce(async (): Promise<SessionList> => {
    const listing = await this.#listFiles();
    const problems = [...listing.problems];
    const labelled = new Map<Transcript, Label>();
    const changed: Transcript[] = [];
    const pace = paced();
    for (const transcript of listing.transcripts) {
      try {
        const cached = this.#labels.get(transcript);
        if (!cached) changed.push(transcript);
        labelled.set(transcript, cached ?? (await this.archive.label(transcript)));
      } catch (error) {
        problems.push(unreadable(transcript, error));
      }
      if (labelled.size % LABELS_PER_PACE === 0) await pace();
    }
    await this.#labels.keepOnly(labelled).catch((error: unknown) => {
      problems.push(l10n.t('The cache {0} cannot be updated: {1}', this.#labels.file, messageOf(error)));
    });
    await this.index
      .keepOnly(listing.transcripts, changed)
      .catch((error: unknown) => problems.push(this.index.cannotUpdate(error)));

    const sessions: StoredSession[] = [];
    const subagents = new Map<string, Transcript[]>();
    for (const [transcript, label] of labelled) {
      const { isSubagent, parentId, blank } = label;
      if (!isSubagent && !blank) sessions.push({ ...label, home: this.home, transcript });
      if (!isSubagent || parentId === undefined) continue;
      if (!subagents.has(parentId)) subagents.set(parentId, []);
      subagents.get(parentId)?.push(transcript);
    }
    this.#subagents = subagents;
    return { sessions, problems };
  });

  scanLive(): Promise<LiveRecords> {
    const now = Date.now();
    return this.archive.scanLive(now, async () => {
      if (this.#lastScan && now < this.#lastScan.goodUntil) return this.#lastScan.listing;
      const listing = await this.#listFiles();
      const rest = Math.floor(listing.transcripts.length / FILES_PER_REST) * REST_MS;
      this.#lastScan = { listing, goodUntil: now + rest };
      return listing;
    });
  }

  async find(id: string): Promise<StoredSession | undefined> {
    const period = Math.floor(Date.now() / TRUST_LOCATION_MS);
    for (const [each, found] of this.#found) if (found.period < period - 1) this.#found.delete(each);
    const known = this.#found.get(id);
    const restated =
      known?.period === period ? await this.archive.restat(known.session.transcript) : undefined;
    const transcript = restated ?? (await this.archive.find(id));
    if (!transcript) {
      // A listing removes what the caches hold of it.
      if (this.#found.delete(id)) await this.list();
      return undefined;
    }
    const isCurrent = known && isSameContent(transcript, known.session.transcript);
    const session = isCurrent ? known.session : await this.#summarise(transcript);
    this.#found.set(id, { session, period });
    return session;
  }

  /** At any depth. */
  async subagentsOf(transcript: Transcript): Promise<readonly Transcript[]> {
    const unlisted = this.archive.subagentsOf?.(transcript);
    if (unlisted) {
      await this.index.keepOnlyUnder(transcript, unlisted);
      return unlisted;
    }
    const family = new Set(this.#subagents.get(transcript.id));
    for (const { id } of family) for (const each of this.#subagents.get(id) ?? []) family.add(each);
    return [...family];
  }

  async #summarise(transcript: Transcript): Promise<StoredSession> {
    try {
      const label = await this.archive.label(transcript);
      return { ...label, ...(await this.archive.progress(transcript)), home: this.home, transcript };
    } catch (cause) {
      throw new Error(unreadable(transcript, cause), { cause });
    }
  }
}

function isSameContent(a: Transcript, b: Transcript): boolean {
  return a.file === b.file && a.stamp === b.stamp;
}

function unreadable({ file }: Transcript, error: unknown): string {
  return l10n.t('Could not read {0}: {1}', file, messageOf(error));
}
