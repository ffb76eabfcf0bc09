import { isDeepStrictEqual } from 'node:util';
import type { History } from '../history/port';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import { type RecordScan, scanRecords } from './census';
import type { FoundSession } from './session';
import type { LiveSessions } from './liveSessions';
import { describeSightings, type FoundSessions, sightRunning } from './sightings';

interface Parts {
  readonly liveSessions: LiveSessions;
  readonly history: History;
  readonly reportError: ReportError;
}

/** Every live session on the machine, kept up to date. */
export class Discovery implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;
  readonly #subscriptions: Disposable;
  #records: RecordScan = { sightings: [], watch: [], problems: [] };
  #found: FoundSessions = { all: [], problems: [] };

  constructor(private readonly parts: Parts) {
    const { liveSessions, reportError } = parts;
    this.#watcher = new PathWatcher(() => void this.refresh().catch(reportError), reportError);
    // Every scan counts: a title or a tool call changes a transcript, and nothing else about its session.
    this.#subscriptions = disposeTogether(
      liveSessions.onDidScan(() => void this.#describe().catch(reportError)),
      this.#watcher,
    );
  }

  /** Most recently active first. */
  get all(): readonly FoundSession[] {
    return this.#found.all;
  }

  get problems(): readonly string[] {
    return this.#found.problems;
  }

  readonly refresh = coalesce(async () => {
    this.#records = await scanRecords(this.parts.history, this.#records);
    this.#watcher.watchOnly(this.#records.watch);
    await this.#describe();
  });

  dispose(): void {
    this.#subscriptions.dispose();
  }

  readonly #describe = coalesce(async () => {
    const { liveSessions, history } = this.parts;
    const records = this.#records;
    const { all, problems } = await describeSightings(history, [
      ...sightRunning(liveSessions.all),
      ...records.sightings,
    ]);
    const found = {
      all,
      problems: [...new Set([...liveSessions.problems, ...records.problems, ...problems])],
    };
    if (isDeepStrictEqual(found, this.#found)) return;
    this.#found = found;
    this.#changed.fire();
  });
}
