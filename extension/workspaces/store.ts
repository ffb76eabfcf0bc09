import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { coalesce, Deferred, Queue } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import type { Edit } from './edits';
import type { WorkspaceFiles } from './files';
import { allTerminals, type Located } from './lookup';
import { type Damage, type Inventory, type StoreProblem, takeInventory } from './inventory';

const SAVE_DELAY_MS = 500;

/** This window's reading of the workspace files, with its own unsaved edits laid over it. */
export class WorkspaceStore implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #damaged = new Emitter<Damage>();
  /** Fires once for each corrupt file, in the one window that set it aside. */
  readonly onDidSetAside = this.#damaged.event;

  #inventory: Inventory = { workspaces: new Map(), readOnly: new Set(), problems: [] };
  #workspaces: readonly Workspace[] = [];
  readonly #unsaved = new Map<string, Edit[]>();
  readonly #saveFailures = new Map<string, string>();
  /** Reads and writes take turns, so that an older reading never replaces a newer one. */
  readonly #turns = new Queue();
  readonly #save = new Deferred(SAVE_DELAY_MS, () => void this.flush());
  readonly #watcher: PathWatcher;

  constructor(
    private readonly files: WorkspaceFiles,
    reportError: ReportError,
  ) {
    this.#watcher = new PathWatcher(() => void this.reload().catch(reportError), reportError);
    this.#watcher.watchOnly([files.folder]);
  }

  get workspaces(): readonly Workspace[] {
    return this.#workspaces;
  }

  get problems(): readonly StoreProblem[] {
    const unsaved = [...this.#saveFailures.values()].map((reason) => ({ kind: 'unsaved' as const, reason }));
    return [...this.#inventory.problems, ...unsaved];
  }

  get(id: string): Workspace | undefined {
    return this.#workspaces.find((workspace) => workspace.id === id);
  }

  locate(terminalId: string): Located | undefined {
    return allTerminals(this.#workspaces).find(({ terminal }) => terminal.id === terminalId);
  }

  isReadOnly(id: string): boolean {
    return this.#inventory.readOnly.has(id);
  }

  readonly reload = coalesce(() =>
    this.#turns.run(async () => {
      const before = this.#inventory;
      this.#inventory = await takeInventory(this.files, before, (damage) => this.#damaged.fire(damage));
      if (!isDeepStrictEqual(this.#inventory, before)) this.#publish();
    }),
  );

  /** For what creates, removes or puts back a whole file. */
  async manage(change: (files: WorkspaceFiles) => Promise<unknown>): Promise<void> {
    await change(this.files);
    await this.reload();
  }

  /** On disk when it resolves. If it rejects, the edit is not kept. */
  async update(id: string, edit: Edit): Promise<void> {
    if (!(await this.#write(id, [edit]))) throw new Error(l10n.t('That workspace no longer exists.'));
  }

  /** Shown at once and saved shortly. It is kept, and tried again, for as long as saving fails. */
  updateSoon(id: string, edit: Edit): void {
    if (this.isReadOnly(id)) return;
    this.#unsaved.set(id, [...(this.#unsaved.get(id) ?? []), edit]);
    this.#save.request();
    this.#publish();
  }

  /** Never rejects: a failure is listed among the problems. */
  async flush(): Promise<void> {
    this.#save.cancel();
    for (const id of [...this.#unsaved.keys()]) {
      await this.#write(id, []).catch((error: unknown) => {
        this.#saveFailures.set(id, messageOf(error));
        this.#publish();
      });
    }
  }

  dispose(): void {
    this.#save.cancel();
    this.#watcher.dispose();
  }

  #write(id: string, edits: readonly Edit[]): Promise<boolean> {
    return this.#turns.run(async () => {
      const due = this.#unsaved.get(id) ?? [];
      const saved = await this.files.update(id, (workspace) => applyAll(workspace, [...due, ...edits]));
      const later = this.#unsaved.get(id)?.slice(due.length) ?? [];
      if (later.length > 0) this.#unsaved.set(id, later);
      else this.#unsaved.delete(id);
      this.#saveFailures.delete(id);
      const workspaces = new Map(this.#inventory.workspaces);
      if (saved) workspaces.set(id, saved);
      else workspaces.delete(id);
      this.#inventory = { ...this.#inventory, workspaces };
      this.#publish();
      return saved !== undefined;
    });
  }

  #publish(): void {
    this.#workspaces = [...this.#inventory.workspaces].map(([id, workspace]) =>
      applyAll(workspace, this.#unsaved.get(id) ?? []),
    );
    this.#changed.fire();
  }
}

function applyAll(workspace: Workspace, edits: readonly Edit[]): Workspace {
  return edits.reduce((edited, edit) => edit(edited), workspace);
}
