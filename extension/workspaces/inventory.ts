import type { Workspace } from '../../shared/model';
import { messageOf } from '../system/errors';
import type { WorkspaceFiles } from './files';
import { lacksTerminalsOf, separateTerminals, workspacesSharingTerminals } from './moves';

export type StoreProblem =
  | { readonly kind: 'unreadable'; readonly file: string; readonly reason: string }
  | { readonly kind: 'newer'; readonly file: string }
  | { readonly kind: 'recoverable'; readonly workspace: Workspace }
  | { readonly kind: 'unsaved'; readonly reason: string };

export interface Inventory {
  readonly workspaces: ReadonlyMap<string, Workspace>;
  readonly readOnly: ReadonlySet<string>;
  readonly problems: readonly StoreProblem[];
}

export interface Damage {
  readonly movedTo: string;
  readonly reason: string;
  readonly lastGood: Workspace | undefined;
}

/** Reads every workspace file and sets the corrupt ones aside. No file's fault reaches another. */
export async function takeInventory(
  files: WorkspaceFiles,
  before: Inventory,
  onSetAside: (damage: Damage) => void,
): Promise<Inventory> {
  const first = await readAll(files, before, onSetAside);
  // A terminal that moves between the reading of two files is seen in neither.
  const doubtful = lacksTerminalsOf(before.workspaces.values(), first.workspaces.values());
  return doubtful ? readAll(files, first, onSetAside) : first;
}

async function readAll(
  files: WorkspaceFiles,
  before: Inventory,
  onSetAside: (damage: Damage) => void,
): Promise<Inventory> {
  const workspaces = new Map<string, Workspace>();
  const readOnly = new Set<string>();
  const problems: StoreProblem[] = [];

  const lastGoodOf = async (id: string): Promise<Workspace | undefined> => {
    const copy = await files.read(id, 'last-good');
    return copy?.kind === 'current' ? copy.workspace : undefined;
  };

  let ids: string[];
  try {
    // Copies are listed first: one written in between has its workspace listed too.
    ids = [...new Set([...(await files.ids('last-good')), ...(await files.ids())])].sort();
  } catch (error) {
    return { ...before, problems: [{ kind: 'unreadable', file: files.folder, reason: messageOf(error) }] };
  }

  for (const id of ids) {
    let reading = await files.read(id);
    if (reading?.kind === 'corrupt') {
      const { reason } = reading;
      const movedTo = await files.setAside(id).catch(() => undefined);
      if (movedTo) onSetAside({ movedTo, reason, lastGood: await lastGoodOf(id) });
      reading = await files.read(id);
    }

    if (!reading) {
      const workspace = await lastGoodOf(id);
      if (workspace) problems.push({ kind: 'recoverable', workspace });
    } else if (reading.kind === 'current') {
      workspaces.set(id, reading.workspace);
    } else if (reading.kind === 'newer') {
      readOnly.add(id);
      if (reading.workspace) workspaces.set(id, reading.workspace);
      problems.push({ kind: 'newer', file: files.pathOf(id) });
    } else {
      const known = before.workspaces.get(id);
      if (known) workspaces.set(id, known);
      problems.push({ kind: 'unreadable', file: files.pathOf(id), reason: reading.reason });
    }
  }
  const sharing = workspacesSharingTerminals([...workspaces.values()].filter(({ id }) => !readOnly.has(id)));
  // Under the locks a move in progress has finished, and only a crashed one or a copied file is left.
  const separated = await files.updateTogether(sharing, separateTerminals).catch(() => []);
  for (const workspace of separated) workspaces.set(workspace.id, workspace);
  return { workspaces, readOnly, problems };
}
