import { listFolder } from '../system/files';
import { HolderChanges } from './changes';
import { isHolderId, recordsFolderOf } from './paths';
import type { Holders } from './port';
import type { HolderParts, Services } from './services';

/** Every window reads and watches from its start. The rest of the code loads when there is a holder. */
export function openHolders(parts: HolderParts): Holders {
  const { dataFolder, platform, reportError } = parts;
  const watches = new Set<HolderChanges>();
  let livingIds: readonly string[] = [];
  let loading: Promise<Services> | undefined;
  const load = (): Promise<Services> =>
    (loading ??= import('./services').then(({ createServices }) => createServices(parts)));

  async function listIds(): Promise<string[]> {
    const names = platform === 'win32' ? [] : await listFolder(recordsFolderOf(dataFolder));
    return names.flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []).filter(isHolderId);
  }

  return {
    async read() {
      const ids = await listIds();
      const found = ids.length === 0 ? { living: [], ended: [] } : await (await load()).read(ids);
      livingIds = found.living.map(({ id }) => id);
      for (const watch of watches) watch.follow(livingIds);
      return found;
    },
    async heldElsewhere() {
      const ids = await listIds();
      return ids.length === 0 ? [] : (await load()).heldElsewhere(ids);
    },
    watch(onChange) {
      if (platform === 'win32') return { dispose: () => undefined };
      const watch = new HolderChanges(dataFolder, onChange, reportError);
      watches.add(watch);
      watch.follow(livingIds);
      return { dispose: () => watches.delete(watch) && watch.dispose() };
    },
    obstacle: async () => (await load()).obstacle(),
    throughHolder: async (command) => (await load()).throughHolder(command),
    start: async (start) => (await load()).start(start),
    attachCommand: async (id, options) => (await load()).attachCommand(id, options),
    forget: async (id) => (await load()).forget(id),
    keep: async (id, terms) => (await load()).keep(id, terms),
    stop: async (id) => (await load()).stop(id),
    setBackgroundPeer: async (command) => (await load()).setBackgroundPeer(command),
  };
}
