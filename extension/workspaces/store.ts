import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { Workspace } from '../../shared/model';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { parseValue } from '../system/json';
import { coalesce, Throttle, Queue } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import { type Edit, editTerminal, hasTerminal, type JointEdit, type TerminalEdit } from './edits';
import type { WorkspaceFiles } from './files';
import { allTerminals, type Located } from './lookup';
import { type Damage, type Inventory, type StoreProblem, takeInventory } from './inventory';
import { lacksTerminalsOf } from './moves';

const SAVE_DELAY_MS = 500;

interface Unsaved {
  readonly edit: Edit;
  /** An edit to a terminal belongs to whichever workspace has it by then, since another window may move it. */
  readonly concerns: (workspace: Workspace) => boolean;
}

/** This window's reading of the workspace files, with its own unsaved edits laid over it. */
export class WorkspaceStore implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #damaged = new Emitter<Damage>();
  /** Fires once for each corrupt file, in the one window that set it aside. */
  readonly onDidSetAside = this.#damaged.event;

  #inventory: Inventory = { workspaces: new Map(), readOnly: new Set(), problems: [] };
  #workspaces: readonly Workspace[] = [];
  #terminals: ReadonlyMap<string, Located> = new Map();
  /** Oldest first. */
  #unsaved: readonly Unsaved[] = [];
  readonly #saveFailures = new Map<string, string>();
  /** Reads and writes take turns, so that an older reading never replaces a newer one. */
  readonly #turns = new Queue();
  readonly #save = new Throttle(SAVE_DELAY_MS, () => void this.flush());
  readonly #watcher: PathWatcher;

  constructor(
    private readonly files: WorkspaceFiles,
    private readonly reportError: ReportError,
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
    return this.#terminals.get(terminalId);
  }

  isReadOnly(id: string): boolean {
    return this.#inventory.readOnly.has(id);
  }

  readonly reload = coalesce(() =>
    this.#turns.run(async () => {
      const before = this.#inventory;
      this.#inventory = await this.#takeInventory(before);
      if (!isDeepStrictEqual(this.#inventory, before)) this.#publish();
    }),
  );

  /** For what creates, removes or puts back a whole file. */
  async manage<Result>(change: (files: WorkspaceFiles) => Promise<Result>): Promise<Result> {
    await this.flush();
    const result = await this.#turns.run(() => change(this.files));
    await this.reload();
    return result;
  }

  /** On disk when it resolves. If it rejects, the edit is not kept. */
  async update(id: string, edit: Edit): Promise<void> {
    if (!(await this.#write(id, edit))) throw new Error(l10n.t('That workspace no longer exists.'));
  }

  async updateTogether(ids: readonly string[], edit: JointEdit): Promise<void> {
    await this.manage((files) => files.updateTogether(ids, edit));
  }

  /** Finds the terminal even if another window has just moved it. */
  async updateTerminal(id: string, edit: TerminalEdit): Promise<void> {
    const workspace = this.locate(id)?.workspace;
    if (!workspace) throw new Error(l10n.t('That terminal is no longer in a workspace.'));
    if (hasTerminal(await this.#write(workspace.id, editTerminal(id, edit)), id)) return;
    await this.reload();
    await this.updateTerminal(id, edit);
  }

  /** Shown at once and saved shortly. It is kept, and tried again, for as long as saving fails. */
  updateSoon(id: string, edit: Edit): void {
    this.#keep({ edit, concerns: (workspace) => workspace.id === id });
  }

  updateTerminalSoon(id: string, edit: TerminalEdit): void {
    this.#keep({ edit: editTerminal(id, edit), concerns: (workspace) => hasTerminal(workspace, id) });
  }

  /** Never rejects: a failure is listed among the problems. */
  async flush(): Promise<void> {
    this.#save.cancel();
    const due = new Set(this.#unsaved);
    const failed = new Set<string>();
    for (;;) {
      const left = this.#unsaved.filter((unsaved) => due.has(unsaved));
      const id = this.#concernedBy(left).find((each) => !failed.has(each));
      if (id === undefined) return;
      await this.#write(id).catch((error: unknown) => {
        failed.add(id);
        this.#saveFailures.set(id, messageOf(error));
        this.#publish();
      });
    }
  }

  dispose(): void {
    this.#save.cancel();
    this.#watcher.dispose();
  }

  #takeInventory(before: Inventory): Promise<Inventory> {
    return takeInventory(this.files, before, (damage) => this.#damaged.fire(damage));
  }

  #concernedBy(edits: readonly Unsaved[]): string[] {
    return this.#workspaces
      .filter((each) => edits.some(({ concerns }) => concerns(each)))
      .map(({ id }) => id);
  }

  #keep(unsaved: Unsaved): void {
    if (this.#concernedBy([unsaved]).every((id) => this.isReadOnly(id))) return;
    this.#unsaved = [...this.#unsaved, unsaved];
    this.#save.request();
    this.#publish();
  }

  #write(id: string, edit: Edit = (workspace) => workspace): Promise<Workspace | undefined> {
    return this.#turns.run(async () => {
      const done = new Set<Unsaved>();
      let found: Workspace[] = [];
      const saved = await this.files.update(id, (workspace) => {
        found = [workspace];
        return edit(this.#withValidEdits(workspace, done));
      });
      const workspaces = new Map(this.#inventory.workspaces);
      const known = workspaces.get(id);
      if (saved) workspaces.set(id, saved);
      else workspaces.delete(id);
      const inventory = { ...this.#inventory, workspaces };
      // A terminal that has left may be in another file by now, and must not drop out of sight.
      const outdated = known && lacksTerminalsOf([known], found);
      this.#inventory = outdated ? await this.#takeInventory(inventory) : inventory;
      this.#unsaved = this.#unsaved.filter((unsaved) => !done.has(unsaved));
      this.#saveFailures.delete(id);
      this.#publish();
      return saved;
    });
  }

  /** An edit that breaks a limit is dropped. Kept, it would fail every later save of its workspace. */
  #withValidEdits(workspace: Workspace, done: Set<Unsaved>): Workspace {
    return this.#unsaved.reduce((current, unsaved) => {
      if (!unsaved.concerns(current)) return current;
      done.add(unsaved);
      const checked = parseValue(Workspace, unsaved.edit(current));
      if (checked.ok) return checked.value;
      this.reportError(new Error(l10n.t('The workspace was not changed. {0}', checked.reason)));
      return current;
    }, workspace);
  }

  #publish(): void {
    this.#workspaces = [...this.#inventory.workspaces.values()].map((workspace) =>
      this.#unsaved.reduce((each, { edit, concerns }) => (concerns(each) ? edit(each) : each), workspace),
    );
    // Reversed, so that a terminal which two files hold is found in the first.
    this.#terminals = new Map(
      allTerminals(this.#workspaces)
        .reverse()
        .map((each) => [each.terminal.id, each]),
    );
    // Edits to what has been deleted go with it, and so does a failure to save them.
    this.#unsaved = this.#unsaved.filter(({ concerns }) => this.#workspaces.some(concerns));
    const waiting = this.#concernedBy(this.#unsaved);
    for (const id of this.#saveFailures.keys()) if (!waiting.includes(id)) this.#saveFailures.delete(id);
    this.#changed.fire();
  }
}
