// A real repository in which played agents edit real files, and record that as the real ones do.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Changes } from '../../../extension/changes/sessionChanges';
import { Works } from '../../../extension/changes/works';
import { openHistory } from '../../../extension/history/history';
import { claude, codex, jsonLines, rolloutFile } from '../../support/transcripts';
import { claudeResult, claudeWritten, unifiedDiff } from '../../unit/changes/authors';
import { read, scratchRepository, write } from '../worktrees/repository';

export const numbered = (count: number, spell = (n: number) => `line ${n}\n`) =>
  Array.from({ length: count }, (_, index) => spell(index + 1)).join('');

abstract class Editing {
  readonly id = randomUUID();
  abstract readonly transcript: string;

  constructor(
    protected readonly home: string,
    protected readonly cwd: string,
  ) {}

  record(...records: object[]): void {
    mkdirSync(dirname(this.transcript), { recursive: true });
    const timestamp = new Date().toISOString();
    appendFileSync(
      this.transcript,
      jsonLines(records.map((record) => ({ ...record, timestamp, cwd: this.cwd }))),
    );
  }

  protected textOf(name: string): string | undefined {
    return existsSync(resolve(this.cwd, name)) ? read(resolve(this.cwd, name)) : undefined;
  }

  protected put(name: string, text: string): void {
    write('/', { [resolve(this.cwd, name)]: text });
  }
}

export class EditingClaude extends Editing {
  readonly transcript = join(this.home, '.claude', 'projects', 'shop', `${this.id}.jsonl`);

  prompt(text = 'Go on', fields = {}): this {
    this.record(claude.user(text, { uuid: randomUUID(), ...fields }));
    return this;
  }

  edit(name: string, old: string, text: string): this {
    const before = this.textOf(name);
    if (!before.includes(old)) throw new Error(`${name} lacks ${old}`);
    const after = before.replace(old, () => text);
    this.put(name, after);
    return this.call('Edit', claudeResult(resolve(this.cwd, name), before, after, old, text));
  }

  write(name: string, text: string): this {
    const done = claudeWritten(resolve(this.cwd, name), this.textOf(name), text);
    this.put(name, text);
    return this.call('Write', done);
  }

  /** As before its first edit of a file. */
  backUp(name: string): this {
    const backupFileName = `${randomUUID()}@v1`;
    write(join(this.home, '.claude', 'file-history', this.id), { [backupFileName]: this.textOf(name) });
    this.record({ type: 'file-history-delta', trackingPath: name, backup: { backupFileName } });
    return this;
  }

  call(tool: string, toolUseResult: unknown, input = {}): this {
    const id = randomUUID();
    this.record(claude.call(id, tool, input), { ...claude.result(id, 'Done'), toolUseResult });
    return this;
  }
}

export class EditingCodex extends Editing {
  readonly transcript = rolloutFile(join(this.home, '.codex'), this.id);

  prompt(text = 'Go on'): this {
    if (!existsSync(this.transcript)) this.record(codex.meta(this.id, { cwd: this.cwd }));
    this.record(codex.event({ type: 'task_started', turn_id: randomUUID() }), codex.user(text));
    return this;
  }

  edit(name: string, old: string, text: string, movedTo?: string): this {
    const before = this.textOf(name);
    if (!before.includes(old)) throw new Error(`${name} lacks ${old}`);
    const after = before.replace(old, () => text);
    if (movedTo) rmSync(join(this.cwd, name));
    this.put(movedTo ?? name, after);
    const move_path = movedTo ? join(this.cwd, movedTo) : null;
    return this.#patched(name, { type: 'update', unified_diff: unifiedDiff(before, after), move_path });
  }

  add(name: string, content: string): this {
    this.put(name, content);
    return this.#patched(name, { type: 'add', content });
  }

  delete(name: string): this {
    const content = this.textOf(name);
    rmSync(join(this.cwd, name));
    return this.#patched(name, { type: 'delete', content });
  }

  #patched(name: string, change: object): this {
    const item = {
      type: 'FileChange',
      id: randomUUID(),
      status: 'completed',
      changes: { [join(this.cwd, name)]: change },
    };
    this.record(codex.event({ type: 'item_completed', item }));
    return this;
  }
}

export function openShop(files: Record<string, string | Buffer> = {}) {
  const { root, repo } = scratchRepository(files);
  const homes = ['claude', 'codex'].map((agent) => ({ agent, folder: join(root, `.${agent}`) }));
  const dataFolder = join(root, '.ai-workspace');
  const history = openHistory({ homes: () => homes, cacheFolder: join(dataFolder, 'cache') });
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
