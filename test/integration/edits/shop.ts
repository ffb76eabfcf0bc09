import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Changes } from '../../../extension/changes/sessionChanges';
import { Works } from '../../../extension/changes/works';
import { openHistory } from '../../../extension/history/history';
import { EditingClaude, EditingCodex } from '../../support/editing';
import { read, scratchRepository, write } from '../worktrees/repository';

/** A real repository, with an agent of each kind. */
export function openShop(files: Record<string, string | Buffer> = {}) {
  const { root, repo } = scratchRepository(files);
  const homes = ['claude', 'codex'].map((agent) => ({ agent, folder: join(root, `.${agent}`) }));
  const dataFolder = join(root, '.ai-workspace');
  const history = openHistory({ homes: () => homes, dataFolder });
  const editor = { trusted: true, open: [], isTrusted: () => editor.trusted, openFiles: () => editor.open };
  const reported = [];
  const works = new Works({
    history,
    dataFolder,
    reportError: (error) => reported.push(error),
    watches: false,
  });
  const changes = new Changes({ works, history, dataFolder, editor });
  const stored = ({ id }: { id: string }) => history.find(id);
  return {
    ...{ root, repo, dataFolder, editor, works, changes, stored, reported },
    claude: new EditingClaude(root, repo),
    codex: new EditingCodex(root, repo),
    text: (name: string) => read(repo, name),
    byHand: (name: string, old: string, text: string) =>
      write(repo, { [name]: read(repo, name).replace(old, text) }),
    describe: async (agent, turn?) => changes.describe(await stored(agent), turn),
    commit: async (agent, turn?) =>
      changes.commit(await changes.subjectOf(await stored(agent)), turn, 'Its work'),
    undo: async (agent, turn = 1) => changes.undo(await stored(agent), turn, 'undo'),
    redo: async (agent, turn = 1) => changes.undo(await stored(agent), turn, 'redo'),
    /** By file name, the two texts that the editor would show. */
    async diff(agent, turn?, which = 'ofEdits') {
      const textOf = (side, file) =>
        side === 'file' ? readFileSync(file, 'utf8') : side && changes.diffs.text(JSON.parse(side.key));
      const entries = await changes.diffs[which](await stored(agent), turn);
      const sides = entries.map(async ({ file, before, after }) => [
        file.slice(repo.length + 1),
        [
          before?.key.includes('"fork"') ? 'committed' : await textOf(before, file),
          await textOf(after, file),
        ],
      ]);
      return Object.fromEntries(await Promise.all(sides));
    },
  };
}
