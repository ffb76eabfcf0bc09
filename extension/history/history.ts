import { join } from 'node:path';
import { type Home, keyOfHome } from '../agents';
import { compareCopies, type Copy, copyIn } from './copies';
import type { History, StoredSession } from './port';
import { HomeHistory, type HomeHistoryOptions } from './homeHistory';
import { scan } from './search/scan';
import { newestFirst } from './updatedAt';
import type { UsageCounter } from './usage/counter';

interface Parts extends Omit<HomeHistoryOptions, 'cacheFolder'> {
  readonly dataFolder: string;
  readonly homes: () => readonly Home[];
}

export function openHistory({ homes, dataFolder, listsOnce }: Parts): History {
  const options = { cacheFolder: join(dataFolder, 'cache'), listsOnce };
  let counter: UsageCounter | undefined;
  const byHome = new Map<string, HomeHistory>();

  function historyOf(home: Home): HomeHistory {
    const history = byHome.get(keyOfHome(home)) ?? new HomeHistory(home, options);
    byHome.set(keyOfHome(home), history);
    return history;
  }

  const copyOf = ({ home, transcript }: StoredSession): Copy => copyIn(historyOf(home).archive, transcript);

  /** Of copies, the one that has come furthest. Between equals, as where accounts share a folder, their prompts decide. */
  async function oneOfEach(copies: readonly StoredSession[]): Promise<StoredSession[]> {
    const promptTimes = new Map<Home, ReadonlyMap<string, number> | undefined>();
    const promptedAt = async ({ home, transcript }: StoredSession): Promise<number> => {
      if (!promptTimes.has(home))
        promptTimes.set(
          home,
          await historyOf(home)
            .archive.promptTimes?.()
            .catch(() => undefined),
        );
      return promptTimes.get(home)?.get(transcript.id) ?? -1;
    };
    const leadOf = async (a: StoredSession, b: StoredSession): Promise<number> => {
      const written = a.transcript.modifiedAt - b.transcript.modifiedAt;
      // Within one account, the agent takes the last written.
      if (keyOfHome(a.home) === keyOfHome(b.home)) return written;
      const isSame = a.transcript.stamp === b.transcript.stamp;
      return (
        (isSame ? 0 : await compareCopies(copyOf(a), copyOf(b)).catch(() => 0)) ||
        (a.updatedAt ?? 0) - (b.updatedAt ?? 0) ||
        (await promptedAt(a)) - (await promptedAt(b)) ||
        written
      );
    };
    const chosen = new Map<string, StoredSession>();
    for (const copy of copies) {
      const rival = chosen.get(copy.transcript.id);
      if (!rival || (await leadOf(copy, rival)) > 0) chosen.set(copy.transcript.id, copy);
    }
    return newestFirst([...chosen.values()]);
  }

  return {
    homes,

    async list(only) {
      const lists = await Promise.all((only ? [only] : homes()).map((home) => historyOf(home).list()));
      return {
        sessions: await oneOfEach(lists.flatMap(({ sessions }) => sessions)),
        problems: lists.flatMap(({ problems }) => problems),
      };
    },

    async find(id, only) {
      const answers = await Promise.allSettled(
        (only ? [only] : homes()).map((home) => historyOf(home).find(id)),
      );
      const copies = answers.flatMap((answer) => (answer.status === 'fulfilled' && answer.value) || []);
      // A folder that cannot be read matters only if no other has the conversation.
      const failure = answers.find((answer) => answer.status === 'rejected');
      if (copies.length === 0 && failure) throw failure.reason;
      return (await oneOfEach(copies))[0];
    },

    locate: (id, home) => historyOf(home).archive.find(id),
    scanLive: (home) => historyOf(home).scanLive(),
    read: ({ home, transcript }, reading) => historyOf(home).archive.read(transcript, reading),
    scan: (candidates, whole, signal) => scan(candidates, whole, historyOf, signal),
    followDeeds: async ({ home, transcript }, detail) =>
      historyOf(home).archive.followDeeds?.(transcript, detail),
    async countUsage(query) {
      const { UsageCounter } = await import('./usage/counter');
      return (counter ??= new UsageCounter(homes, dataFolder)).count(query);
    },
  };
}
