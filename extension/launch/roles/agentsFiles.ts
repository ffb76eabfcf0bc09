import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { messageOf, type ReportError } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import { faultOf } from '../../system/faults';
import { isFolder } from '../../system/files';
import { findCheckout } from '../../system/git';
import { withLock } from '../../system/lock';
import { realFolder } from '../../system/paths';
import { coalesce, Queue } from '../../system/scheduling';
import type { Ui } from '../../system/ui';
import type { Editor } from '../../windows/editor';
import type { ThisWindow } from '../../windows/thisWindow';
import { allTerminals } from '../../workspaces/lookup';
import { allowRoleIn, type Member, memberOf, membersOf } from '../../workspaces/roles';
import type { WorkspaceStore } from '../../workspaces/store';
import { isOnlyOurs, isTracked, readAgentsFile, writeRoleBlock } from '../../worktrees/agentsFile';
import { isOurWorktree } from '../../worktrees/create';
import { GitMissing } from '../../worktrees/git';
import { stampOfRoleFilter } from '../../worktrees/roleFilter';
import { briefingOf } from './briefing';
import type { RoleDescriptions } from './descriptions';

interface Parts {
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly descriptions: RoleDescriptions;
  readonly reportError: ReportError;
  readonly editor: Editor;
  readonly ui: Ui;
}

export async function checkoutRootOf(folder: string): Promise<string> {
  return (await findCheckout(folder))?.root ?? realFolder(folder);
}

/** It may have been written unasked by an earlier release, and must go even if its terminal stays closed. */
async function hasBlockAmongOtherText(cwd: string): Promise<boolean> {
  const file = await checkoutRootOf(cwd)
    .then(readAgentsFile)
    .catch(() => undefined);
  return file?.block === 'intact' && !file.onlyBlock;
}

/** Keeps a role in the AGENTS.md of each folder that it has to itself, and in no other. */
export class AgentsFiles implements Disposable {
  readonly #subscriptions: Disposable;
  readonly #turns = new Queue();
  /** By folder, the role and the file as they were when it was last dealt with. */
  readonly #settled = new Map<string, string>();
  /** Folders that are tried again at each refresh, and that the user has been told of. */
  readonly #hindered = new Set<string>();
  /** By terminal id. */
  #members = new Map<string, Member>();

  constructor(private readonly parts: Parts) {
    const refresh = (): void => void this.refresh().catch(parts.reportError);
    this.#subscriptions = disposeTogether(
      parts.store.onDidChange(refresh),
      parts.descriptions.onDidChange(refresh),
    );
  }

  /** For this window's members, and for those that have left their role or their folder. */
  readonly refresh = coalesce(async () => {
    const { store, window } = this.parts;
    const before = this.#members;
    this.#members = new Map(store.workspaces.flatMap(membersOf).map((each) => [each.terminal.id, each]));
    const open = [...this.#members.values()].filter(({ terminal }) => window.get(terminal.id));
    const changed = [...before.values()].filter(({ terminal, role }) => {
      const now = this.#members.get(terminal.id);
      return now?.role.id !== role.id || now.terminal.cwd !== terminal.cwd;
    });
    const folders = [...open, ...changed].map(({ terminal }) => terminal.cwd);
    const unseen = [...this.#members.values()].filter(({ terminal }) => !before.has(terminal.id));
    for (const cwd of new Set(unseen.map(({ terminal }) => terminal.cwd)))
      if (await hasBlockAmongOtherText(cwd)) folders.push(cwd);
    for (const cwd of new Set([...folders, ...this.#hindered])) await this.bringUpToDate(cwd);
  });

  /** Never rejects: the role reaches the agent without this file too. */
  bringUpToDate(cwd: string): Promise<void> {
    return this.#turns.run(() => this.#update(cwd)).catch(this.parts.reportError);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #update(cwd: string): Promise<void> {
    const { editor, ui, descriptions } = this.parts;
    if (!editor.isTrusted() || !(await isFolder(cwd))) return;
    const root = await checkoutRootOf(cwd);
    const owner = await this.#ownerOf(root);
    const isAsked = owner?.workspace.roleFolders?.[root] === true;
    const role = isAsked || (await isOurWorktree(root)) ? owner?.role : undefined;
    if (owner && !role) await this.#offer(owner, root);
    const description = role && (await descriptions.read(role.id).catch(() => null));
    if (description === null) return;
    const text = role && briefingOf(role, description ?? '').text;

    const situation = async (): Promise<string> =>
      JSON.stringify([text, isAsked, (await readAgentsFile(root))?.text, await stampOfRoleFilter(root)]);
    if (this.#settled.get(root) === (await situation())) return;
    const wanted = async (): Promise<string | undefined> =>
      text !== undefined && (isAsked || (await isOnlyOurs(root))) ? text : undefined;
    const write = (overwrite: boolean): Promise<boolean> =>
      withLock(join(this.parts.dataFolder, 'locks', 'agents-files'), async () =>
        writeRoleBlock(root, await wanted(), overwrite),
      );
    try {
      if (!(await write(false)))
        warnOfEditedBlock(join(root, 'AGENTS.md'), (await wanted()) !== undefined, () => write(true), ui);
    } catch (error) {
      if (!this.#hindered.has(root)) ui.notify('warning', messageOf(error));
      if (faultOf(error) !== undefined || error instanceof GitMissing) {
        this.#hindered.add(root);
        return;
      }
    }
    this.#hindered.delete(root);
    this.#settled.set(root, await situation());
  }

  /** Every agent that is saved in the folder, in any workspace, must have the one role. */
  async #ownerOf(root: string): Promise<Member | undefined> {
    const agentTerminals = allTerminals(this.parts.store.workspaces).filter(
      ({ terminal }) => terminal.kind === 'agent',
    );
    const isInside = async (cwd: string): Promise<boolean> =>
      (await checkoutRootOf(cwd).catch(() => '')) === root;
    let owner: Member | undefined;
    for (const located of agentTerminals.filter(memberOf))
      if (await isInside(located.terminal.cwd)) owner ??= memberOf(located);
    if (!owner) return undefined;
    const others = agentTerminals.filter((located) => memberOf(located)?.role.id !== owner.role.id);
    for (const cwd of new Set(others.map(({ terminal }) => terminal.cwd)))
      if (await isInside(cwd)) return undefined;
    return owner;
  }

  /** An offer that is not taken up counts as a no, until the role is assigned again. */
  async #offer({ workspace, terminal, role }: Member, root: string): Promise<void> {
    const { store, window, ui } = this.parts;
    const wasOffered = workspace.roleFolders?.[root] !== undefined;
    if (wasOffered || !window.get(terminal.id) || store.isReadOnly(workspace.id)) return;
    await store.update(workspace.id, allowRoleIn(root, false));
    // Without Git, nothing can be written, and the attempt says so.
    const tracked = await isTracked(root).catch(() => false);
    const message = tracked
      ? l10n.t(
          'Also write the role "{0}" into AGENTS.md in {1}? The agent has its role without this. The file is tracked, and some Git clients would commit the role.',
          role.name,
          root,
        )
      : l10n.t(
          'Also write the role "{0}" into AGENTS.md in {1}? It is kept out of commits.',
          role.name,
          root,
        );
    const write = (): Promise<void> => store.update(workspace.id, allowRoleIn(root, true));
    ui.notify(
      'info',
      message,
      { title: l10n.t('Write'), run: write },
      { title: l10n.t('No'), run: () => undefined },
    );
  }
}

function warnOfEditedBlock(file: string, isWanted: boolean, overwrite: () => unknown, ui: Ui): void {
  ui.notify(
    'warning',
    l10n.t('The role block in {0} was edited by hand, so it no longer follows the role.', file),
    { title: l10n.t('Open'), run: () => ui.open({ file }) },
    { title: isWanted ? l10n.t('Overwrite') : l10n.t('Remove block'), run: overwrite },
  );
}
