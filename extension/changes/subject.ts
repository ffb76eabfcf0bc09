import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { StoredSession } from '../history/port';
import { isWithin, realFile } from '../system/paths';
import { Repositories, type Repository } from './repository';
import type { Obstacle } from './separate/takeOut';
import type { OwnEdit, Turn } from './turns';
import type { Work } from './work';
import { tryReadWorking } from './workingFile';

/** A session's work, placed on this machine: with real paths, and the checkouts that they lie in. */
export interface Subject extends Work {
  readonly sessionId: string;
  readonly repositories: Repositories;
  /** Where it worked: that of its folder, unless all of its edits lie in others. */
  readonly repository: Repository | undefined;
  /** A path as it is shown. */
  nameOf(path: string): string;
}

export async function subjectOf({ cwd, transcript }: StoredSession, work: Work): Promise<Subject> {
  const all = [...work.edits, ...work.undone];
  const paths = new Set(all.flatMap(({ path, movedTo }) => [path, movedTo ?? path]));
  // To delete or move a link leaves what it leads to, and a link may since have taken the name.
  const vacated = new Set(
    all.flatMap(({ path, change, movedTo }) => (change === 'delete' || movedTo ? path : [])),
  );
  const resolve = async (path: string): Promise<string> =>
    vacated.has(path) && isAbsolute(path)
      ? join(await realFile(dirname(path)), basename(path))
      : realFile(path);
  const real = new Map(
    await Promise.all([...paths].map(async (path) => [path, await resolve(path)] as const)),
  );
  const placed = (edit: OwnEdit): OwnEdit => ({
    ...edit,
    path: real.get(edit.path) ?? edit.path,
    movedTo: edit.movedTo && real.get(edit.movedTo),
  });
  const repositories = new Repositories();
  const edited = new Set(await Promise.all([...real.values()].map((path) => repositories.ofFile(path))));
  const folder = cwd === undefined ? undefined : await realFile(cwd);
  const own = folder === undefined ? undefined : await repositories.ofFolder(folder);
  const repository = own && edited.has(own) ? own : ([...edited].findLast(Boolean) ?? own);
  const root = repository?.root ?? folder;
  return {
    ...work,
    edits: work.edits.map(placed),
    undone: work.undone.map(placed),
    sessionId: transcript.id,
    repositories,
    repository,
    nameOf: (path) =>
      root !== undefined && isWithin(root, path) ? relative(root, path).split(sep).join('/') : path,
  };
}

export function turnOf({ turns }: Work, number: number): Turn {
  const turn = turns[number - 1];
  if (!turn) throw new Error(l10n.t('There is no turn {0}. The last is {1}.', number, turns.length));
  return turn;
}

/** By their paths. One that is gone or cannot be read is only a help less. */
export function readBackups(edits: readonly OwnEdit[]): Map<string, string> {
  const backups = new Map<string, string>();
  for (const file of new Set(edits.flatMap(({ backup }) => backup ?? []))) {
    const copy = tryReadWorking(file);
    if (copy) backups.set(file, copy.text);
  }
  return backups;
}

export interface Refusal {
  /** As it is shown. */
  readonly path: string;
  readonly turn?: number;
  /** In words that follow the file's name. */
  readonly reason: string;
}

export function reasonOf(obstacle: Obstacle): string {
  return {
    changed: l10n.t('its lines have been changed since, or cannot be told from others like them'),
    unrecorded: l10n.t('the agent has not recorded exactly what it replaced'),
    missing: l10n.t('the file is gone'),
    inTheWay: l10n.t('another file has taken its place'),
    uncommitted: l10n.t('it builds on other changes that are not committed'),
  }[obstacle];
}

/** Nothing was done, since these edits cannot be separated. */
export class Inseparable extends Error {
  constructor(
    lead: string,
    readonly refused: readonly Refusal[],
  ) {
    const named = refused
      .slice(0, 5)
      .map(({ path, turn, reason }) =>
        turn === undefined ? `${path}: ${reason}.` : l10n.t('{0}, turn {1}: {2}.', path, turn, reason),
      );
    const more =
      refused.length > named.length ? [l10n.t('And {0} more.', refused.length - named.length)] : [];
    super([lead, ...named, ...more].join(' '));
  }
}
