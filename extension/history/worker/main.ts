import { parentPort, workerData } from 'node:worker_threads';
import * as l10n from '@vscode/l10n';
import type { Entry, Home } from '../../agents';
import { messageOf } from '../../system/errors';
import { openHistory } from '../history';
import type { Candidate } from '../port';
import { type Answer, type Call, ITEMS_PER_PART, type Job, type Order, type WorkerData } from './protocol';

// The thread that does History's long reading for an editor window.

const MOST_CHARACTERS = 500_000;

const { dataFolder, translations } = workerData as WorkerData;
if (translations) l10n.config({ contents: translations });
let homes: readonly Home[] = [];
const history = openHistory({ homes: () => homes, dataFolder });

async function* perform(job: Job, input: readonly unknown[], signal: AbortSignal): AsyncGenerator {
  if (job.do === 'scan') yield* history.scan(input as Candidate[], job.whole, signal);
  else if (job.do === 'read') yield* inParts(history.read(job.session, job.reading));
  else if (job.do === 'countUsage') {
    const { cells, problems } = await history.countUsage(job.query);
    yield { cells: cells.map(() => []), problems };
    for (let at = 0; cells.some(({ length }) => at < length); at += ITEMS_PER_PART)
      yield { cells: cells.map((each) => each.slice(at, at + ITEMS_PER_PART)), problems: [] };
  } else {
    const { sessions, problems } = await history.list(job.only);
    yield { sessions: [], problems };
    for (let at = 0; at < sessions.length; at += ITEMS_PER_PART)
      yield { sessions: sessions.slice(at, at + ITEMS_PER_PART), problems: [] };
  }
}

/** The parts start small, since many a reader wants only the first entry. */
async function* inParts(entries: AsyncIterable<Entry>): AsyncGenerator<Entry[]> {
  let [part, characters, most]: [Entry[], number, number] = [[], 0, 1];
  for await (const entry of entries) {
    characters += (entry.kind === 'call' ? entry.input : entry.text).length;
    if (part.push(entry) < most && characters < MOST_CHARACTERS) continue;
    yield part;
    [part, characters, most] = [[], 0, Math.min(4 * most, ITEMS_PER_PART)];
  }
  yield part;
}

parentPort?.on('message', ({ job, port, ...order }: Order) => {
  ({ homes } = order);
  const input: unknown[] = [];
  const cancelling = new AbortController();
  const parts = perform(job, input, cancelling.signal);
  const answer = (given: Answer): void => port.postMessage(given);
  port.on('message', (call: Call) => {
    if (call !== 'next') return void input.push(...call);
    parts.next().then(
      (next) => answer(next.done ? { done: true } : { part: next.value }),
      (error: unknown) => answer({ failure: messageOf(error) }),
    );
  });
  port.on('close', () => {
    cancelling.abort();
    parts.return(undefined).catch(() => undefined);
  });
});
