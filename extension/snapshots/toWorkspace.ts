import type { AgentTerminal, Workspace } from '../../shared/model';
import { newWorkspace } from '../workspaces/create';
import { addTerminal } from '../workspaces/edits';
import { type Located, sameName, unusedName } from '../workspaces/lookup';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { fullTerminalOf, holderOf, type RestoreItem } from './items';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
}

/** Gives a snapshot's sessions terminals in workspaces, since only those can be opened in the editor. */
export class SnapshotTerminals {
  constructor(private readonly parts: Parts) {}

  /** The terminal that has the session saved, with its role and flags, or a new one in its project's workspace. */
  async terminalFor(item: RestoreItem): Promise<Located> {
    const { store } = this.parts;
    await store.reload();
    const holder = holderOf(item, store.workspaces);
    if (holder) return holder;
    const named = store.workspaces.find(
      ({ id, name }) => sameName(name, item.project) && !store.isReadOnly(id),
    );
    return this.#add(item, named ?? (await this.#create(item.project)));
  }

  async makeWorkspace(name: string, items: readonly RestoreItem[]): Promise<Workspace> {
    const workspace = await this.#create(name);
    for (const item of new Map(items.map((each) => [each.sessionId, each])).values())
      await this.#add(item, workspace);
    return workspace;
  }

  #create(name: string): Promise<Workspace> {
    const { store } = this.parts;
    return store.manage((files) =>
      files.create(newWorkspace(unusedName(name, store.workspaces), Date.now())),
    );
  }

  async #add(item: RestoreItem, workspace: Workspace): Promise<Located> {
    const { store, privateValues } = this.parts;
    const terminal: AgentTerminal = {
      ...(await fullTerminalOf(item, privateValues)),
      name: unusedName(item.name, store.get(workspace.id)?.terminals ?? []),
    };
    await store.update(workspace.id, addTerminal(terminal));
    return { workspace, terminal };
  }
}
