import { MessageChannel, Worker } from 'node:worker_threads';
import * as l10n from '@vscode/l10n';
import type { Entry } from '../../agents';
import { messageOf } from '../../system/errors';
import type { Disposable } from '../../system/events';
import { paced } from '../../system/pace';
import type { History, Scanned, SessionList, StoredSession, UsageCount, UsageQuery } from '../port';
import { type Answer, type Call, ITEMS_PER_PART, type Job, type Order, type WorkerData } from './protocol';

/** Long enough to last from one word to the next. After that, its memory is worth more than its start. */
const IDLE_MS = 60_000;
/** By default a thread may take 48 MB for what it is about to throw away. */
const resourceLimits = { maxYoungGenerationSizeMb: 8 };

/**
 * Takes History's long reading off the extension host's thread: listings, searches, the viewer's pages and usage.
 * What follows a live session reads little, and stays, so that no thread runs while none of those is used.
 */
export class HistoryWorker implements Disposable {
  readonly history: History;
  #worker: Worker | undefined;
  /** How to fail each job that is under way. */
  readonly #jobs = new Set<(error: Error) => void>();
  #idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly local: History,
    private readonly script: string,
    private readonly workerData: WorkerData,
  ) {
    this.history = {
      ...local,
      list: (only) => this.#list({ do: 'list', only }),
      countUsage: (query) => this.#countUsage(query),
      scan: (candidates, whole, signal) => this.#run<Scanned>({ do: 'scan', whole }, candidates, signal),
      read: (session, reading) =>
        reading.detailed ? this.#read({ do: 'read', session, reading }) : local.read(session, reading),
    };
  }

  dispose(): void {
    clearTimeout(this.#idle);
    this.#end(this.#worker, new Error(l10n.t('The window is closing.')));
  }

  async #list(job: Job): Promise<SessionList> {
    const [sessions, problems]: [StoredSession[], string[]] = [[], []];
    for await (const part of this.#run<SessionList>(job)) {
      sessions.push(...part.sessions);
      problems.push(...part.problems);
    }
    return { sessions, problems };
  }

  async #countUsage(query: UsageQuery): Promise<UsageCount> {
    const parts: UsageCount[] = [];
    for await (const part of this.#run<UsageCount>({ do: 'countUsage', query })) parts.push(part);
    return {
      cells: query.spans.map((_, span) => parts.flatMap(({ cells }) => cells[span] ?? [])),
      problems: parts.flatMap(({ problems }) => problems),
    };
  }

  async *#read(job: Job): AsyncGenerator<Entry> {
    for await (const part of this.#run<Entry[]>(job)) yield* part;
  }

  async *#run<Part>(job: Job, input: readonly unknown[] = [], signal?: AbortSignal): AsyncGenerator<Part> {
    const { port1: port, port2: theirs } = new MessageChannel();
    let failure: Error | undefined;
    let settle: ((answer?: Answer) => void) | undefined;
    const fail = (error: Error): void => ((failure = error), settle?.());
    const cancel = (): void => fail(new Error('Cancelled'));
    const call = (given: Call): void => port.postMessage(given);
    clearTimeout(this.#idle);
    this.#jobs.add(fail);
    signal?.addEventListener('abort', cancel);
    port.on('message', (answer: Answer) => settle?.(answer));
    try {
      const order: Order = { job, homes: this.local.homes(), port: theirs };
      this.#start().postMessage(order, [theirs]);
      const pace = paced(signal);
      for (let at = 0; at < input.length; at += ITEMS_PER_PART) {
        call(input.slice(at, at + ITEMS_PER_PART));
        await pace();
      }
      while (!failure) {
        const answer = await new Promise<Answer | undefined>((resolve) => {
          settle = resolve;
          call('next');
        });
        if (answer && 'done' in answer) return;
        if (answer && 'failure' in answer) throw new Error(answer.failure);
        if (answer) yield answer.part as Part;
      }
      throw failure;
    } finally {
      port.close();
      signal?.removeEventListener('abort', cancel);
      this.#jobs.delete(fail);
      if (this.#jobs.size === 0 && this.#worker)
        this.#idle = setTimeout(() => this.dispose(), IDLE_MS).unref();
    }
  }

  #start(): Worker {
    if (this.#worker) return this.#worker;
    const worker = (this.#worker = new Worker(this.script, { workerData: this.workerData, resourceLimits }));
    const stopped = (cause: unknown): void =>
      this.#end(worker, new Error(l10n.t('The reading of conversations has stopped: {0}', messageOf(cause))));
    return worker.on('error', stopped).on('exit', stopped);
  }

  /** The next job starts another. */
  #end(worker: Worker | undefined, error: Error): void {
    if (worker !== this.#worker) return;
    this.#worker = undefined;
    void worker?.terminate();
    for (const fail of this.#jobs) fail(error);
  }
}
