import type { Archive } from './archive';

type Loaded = Archive & Required<Pick<Archive, 'followDeeds'>>;

/** Loads an archive's code only once `isUsed`. Until then it is empty, and has nothing to watch. */
export function lazyArchive(isUsed: () => Promise<boolean>, load: () => Promise<Loaded>): Archive {
  let loading: Promise<Loaded> | undefined;
  let loaded: Archive | undefined;
  const archive = async (): Promise<Loaded> => (loaded = await (loading ??= load()));
  const ifUsed = async (): Promise<Archive | undefined> =>
    loading || (await isUsed()) ? archive() : undefined;
  return {
    list: async () => (await ifUsed())?.list() ?? { transcripts: [], problems: [] },
    find: async (id) => (await ifUsed())?.find(id),
    scanLive: async (now, list) => (await ifUsed())?.scanLive(now, list) ?? { sessions: [], watch: [] },
    restat: async (transcript) => (await archive()).restat(transcript),
    label: async (transcript) => (await archive()).label(transcript),
    progress: async (transcript) => (await archive()).progress(transcript),
    async *read(transcript, reading) {
      yield* (await archive()).read(transcript, reading);
    },
    sift: async (transcript, bookmark) => (await archive()).sift(transcript, bookmark),
    subagentsOf: (transcript) => loaded?.subagentsOf?.(transcript) ?? [],
    readSpending: async () => (await archive()).readSpending(),
    followDeeds: async (transcript, detail) => (await archive()).followDeeds(transcript, detail),
  };
}
