import { join } from 'node:path';
import type { Home, ReadOptions } from '../../../extension/agents';
import { openHistory } from '../../../extension/history/history';
import { totalOf } from '../../../shared/usage';
import { scratchFolder } from '../../support/builders';

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Two config folders of Claude's and one of Codex's, all still missing. */
export function scratchHistory() {
  const root = scratchFolder();
  const [claudeHome, workHome, codexHome, cacheFolder] = ['.claude', 'work', '.codex', 'cache'].map((name) =>
    join(root, name),
  );
  const homes: Home[] = [
    { agent: 'claude', folder: claudeHome },
    { agent: 'claude', folder: workHome },
    { agent: 'codex', folder: codexHome },
  ];
  /** As a new process would. */
  const reopen = () => openHistory({ homes: () => homes, dataFolder: root });
  const history = reopen();
  const entries = async (id: string, reading: ReadOptions = {}) =>
    collect(history.read((await history.find(id))!, reading));
  const said = async (id: string) =>
    (await entries(id, { messagesOnly: true })).map(
      (entry) => entry.kind === 'message' && `${entry.role}: ${entry.text}`,
    );
  const tokensOf = async (id: string) => {
    const spans = [{ since: 0, step: 'day', sessionId: id }] as const;
    const { cells } = await reopen().countUsage({ spans, near: await history.find(id) });
    return totalOf(cells.flat());
  };
  return {
    tokensOf,
    root,
    claudeHome,
    workHome,
    codexHome,
    cacheFolder,
    homes,
    history,
    reopen,
    entries,
    said,
  };
}
