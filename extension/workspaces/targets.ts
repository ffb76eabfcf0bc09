import { basename, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import { derivedName, folderName } from '../agents/defaultNames';
import { expandHome, unquote } from '../system/paths';
import type { PickItem, Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { ThisWindow } from '../windows/thisWindow';
import { newWorkspace, workspaceNameProblem } from './create';
import { allTerminals, findByReference, type Located, mostRecentFirst, sameName, unusedName } from './lookup';
import type { WorkspaceStore } from './store';
import { terminalTitle } from './titles';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly userHome: string;
  readonly editor: Editor;
  readonly ui: Ui;
}

/** Finds what an action is to act on, and asks only for what its argument leaves open. */
export class Targets {
  constructor(private readonly parts: Parts) {}

  get active(): Workspace | undefined {
    const id = this.parts.window.activeWorkspaceId;
    return id === undefined ? undefined : this.parts.store.get(id);
  }

  /** The named workspace, else the active one, else the user's pick. */
  async workspace(reference: string | undefined): Promise<Workspace | undefined> {
    if (reference !== undefined) return this.#named(reference);
    return this.active ?? this.pickWorkspace();
  }

  /** Like `workspace`, but a command with no argument at all, as from the palette, always asks. */
  workspaceAskedFor(argument: { readonly workspace?: string }): Promise<Workspace | undefined> {
    return Object.keys(argument).length === 0 ? this.pickWorkspace() : this.workspace(argument.workspace);
  }

  /** Like `workspace`, and the user may make a new one. */
  async workspaceOrNew(reference: string | undefined): Promise<Workspace | undefined> {
    const chosen = await this.#existingOrNew(reference);
    return chosen === 'new' ? this.create(undefined) : chosen;
  }

  /** For work that asks more questions. If the user backs out of those, a workspace made for it goes again. */
  async inWorkspaceOrNew<Result>(
    reference: string | undefined,
    work: (workspace: Workspace) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { store, window } = this.parts;
    const chosen = await this.#existingOrNew(reference);
    const workspace = chosen === 'new' ? await this.create(undefined) : chosen;
    if (!workspace) return undefined;
    try {
      return await work(workspace);
    } finally {
      const { terminals = [], roles = [] } = store.get(workspace.id) ?? {};
      if (chosen === 'new' && terminals.length + roles.length === 0) {
        await store.manage((files) => files.trash(workspace.id));
        if (window.activeWorkspaceId === workspace.id) window.setActiveWorkspace(undefined);
      }
    }
  }

  /** Asks nothing: the active workspace, else the latest that is about this folder, else a new one. */
  async workspaceFor(folder: string, { mayBeActive = true } = {}): Promise<Workspace> {
    const { store } = this.parts;
    await store.reload();
    const name = derivedName(folderName(folder));
    const isAboutIt = (workspace: Workspace): boolean =>
      sameName(workspace.name, name) || workspace.terminals.some(({ cwd }) => cwd === folder);
    const existing = [
      mayBeActive ? this.active : undefined,
      ...mostRecentFirst(store.workspaces).filter(isAboutIt),
    ].find((workspace) => workspace && !store.isReadOnly(workspace.id));
    return existing ?? this.#createNamed(unusedName(name, store.workspaces));
  }

  async pickWorkspace(): Promise<Workspace | undefined> {
    if (this.parts.store.workspaces.length === 0)
      throw new Error(l10n.t('There is no workspace yet. Create one first.'));
    return (await this.parts.ui.pick(this.#workspaceItems(), { title: l10n.t('Which workspace?') }))
      ?.workspace;
  }

  async terminal(argument: { workspace?: string; terminal?: string }): Promise<Located | undefined> {
    const scope =
      argument.workspace === undefined
        ? mostRecentFirst(this.parts.store.workspaces)
        : [await this.#named(argument.workspace)];
    let choices = allTerminals(scope);
    if (argument.terminal !== undefined) {
      const named = findByReference(
        choices.map(({ terminal }) => terminal),
        argument.terminal,
      );
      choices = choices.filter(({ terminal }) => named.includes(terminal));
      if (choices.length === 0) throw new Error(l10n.t('There is no terminal "{0}".', argument.terminal));
      const inActive = choices.filter(
        ({ workspace }) => workspace.id === this.parts.window.activeWorkspaceId,
      );
      if (inActive.length > 0) choices = inActive;
      if (choices.length === 1) return choices[0];
    }
    if (choices.length === 0) throw new Error(l10n.t('There is no terminal yet. Open one first.'));
    const items = choices.map((located) => ({
      located,
      label: terminalTitle(located.terminal),
      description: `${located.workspace.name} · ${located.terminal.cwd}`,
    }));
    return (await this.parts.ui.pick(items, { title: l10n.t('Which terminal?'), matchOnDescription: true }))
      ?.located;
  }

  /** Those with these ids, or else the one that `terminal` finds. */
  async terminals(argument: {
    workspace?: string;
    terminal?: string;
    terminals?: string[];
  }): Promise<Located[]> {
    if (argument.terminals) return argument.terminals.flatMap((id) => this.parts.store.locate(id) ?? []);
    const found = await this.terminal(argument);
    return found ? [found] : [];
  }

  async create(given: string | undefined): Promise<Workspace | undefined> {
    const { store } = this.parts;
    const name =
      given ??
      (await this.parts.ui.input({
        title: l10n.t('New workspace'),
        prompt: l10n.t('Name of the workspace'),
        value: unusedName(basename(this.parts.editor.folders()[0] ?? ''), store.workspaces),
        problemOf: (text) => workspaceNameProblem(text, store.workspaces),
      }));
    return name === undefined ? undefined : this.#createNamed(name);
  }

  async #createNamed(name: string): Promise<Workspace> {
    const { store, window } = this.parts;
    await store.reload();
    const problem = workspaceNameProblem(name, store.workspaces);
    if (problem !== undefined) throw new Error(problem);
    const workspace = newWorkspace(name, Date.now());
    await store.manage((files) => files.create(workspace));
    if (!this.active) window.setActiveWorkspace(workspace.id);
    return workspace;
  }

  pickFolder(title: string, more?: Promise<readonly string[]>): Promise<string | undefined> {
    const { store, editor, ui } = this.parts;
    return ui.pickFolder(
      title,
      [...allTerminals(store.workspaces).map(({ terminal }) => terminal.cwd), ...editor.folders()],
      more,
    );
  }

  /** A path as the user gives it: perhaps quoted, under `~`, or relative to the window's folder. */
  path(typed: string): string {
    const { editor, userHome } = this.parts;
    return resolve(editor.folders()[0] ?? userHome, expandHome(unquote(typed), userHome));
  }

  async #existingOrNew(reference: string | undefined): Promise<Workspace | 'new' | undefined> {
    if (reference !== undefined || this.active) return this.workspace(reference);
    if (this.parts.store.workspaces.length === 0) return 'new';
    const create = { icon: 'add', label: l10n.t('New workspace…'), workspace: 'new' as const };
    const chosen = await this.parts.ui.pick([...this.#workspaceItems(), create], {
      title: l10n.t('Which workspace?'),
    });
    return chosen?.workspace;
  }

  async #named(reference: string): Promise<Workspace> {
    await this.parts.store.reload();
    const [workspace, twin] = findByReference(this.parts.store.workspaces, reference);
    if (!workspace) throw new Error(l10n.t('There is no workspace "{0}".', reference));
    if (twin) throw new Error(l10n.t('Several workspaces are named "{0}". Give its id instead.', reference));
    return workspace;
  }

  #workspaceItems(): (PickItem & { workspace: Workspace })[] {
    return mostRecentFirst(this.parts.store.workspaces).map((workspace) => ({
      workspace,
      label: workspace.name,
      description: workspace.terminals.map(terminalTitle).join(', '),
    }));
  }
}
