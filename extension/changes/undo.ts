// An undo is noted, with a copy of each file, before any is written. So it can be taken back, also after a crash.
import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { makePrivateFolder, replaceFile } from '../system/files';
import { TRASH_DAYS, trashPathOf } from '../system/trash';
import type { ChangeNotes, Undo } from './notes';
import { planUndo, type Rewrite } from './planUndo';
import { carryOver } from './separate/carryOver';
import { Inseparable, reasonOf, type Refusal, type Subject } from './subject';
import { type Content, readWorking } from './workingFile';

export interface UndoParts {
  readonly dataFolder: string;
  readonly notes: ChangeNotes;
  /** The real paths of the files that have unsaved changes in an editor. */
  readonly unsaved: ReadonlySet<string>;
}

export async function undoTurn(subject: Subject, turn: number, parts: UndoParts): Promise<void> {
  const { dataFolder, notes } = parts;
  const { undone } = await notes.read(subject.sessionId);
  for (const cutShort of undone.filter(({ isComplete }) => !isComplete))
    await takeBack(subject, cutShort, parts);

  const rewrites = await planUndo(subject, turn);
  if (rewrites.length === 0)
    throw new Error(
      l10n.t('There is nothing to undo: the edits of turn {0} are no longer in the files.', turn),
    );
  refuseUnsaved(l10n.t('Nothing was undone.'), rewrites, subject, parts);
  const folder = trashPathOf(dataFolder, randomUUID(), 'undo');
  await makePrivateFolder(folder);
  for (const [index, rewrite] of rewrites.entries()) {
    for (const side of ['before', 'after'] as const)
      if (rewrite[side]) await replaceFile(join(folder, `${index}.${side}`), rewrite[side].text, 0o600);
  }
  const undo: Undo = {
    edits: subject.edits.flatMap((edit) => (edit.turn === turn ? edit.id : [])),
    copies: basename(folder),
    files: rewrites.map(({ path, before, after }) => ({ path, before: before?.mode, after: after?.mode })),
    isComplete: false,
  };
  await note(subject, undo, undo, parts);
  await writeAll(rewrites, l10n.t('Nothing was undone.'), subject, () =>
    note(subject, undo, undefined, parts),
  );
  await note(subject, undo, { ...undo, isComplete: true }, parts);
}

/** Puts an undone turn's edits back, around whatever has been changed since. */
export async function redoTurn(subject: Subject, turn: number, parts: UndoParts): Promise<void> {
  const ids = new Set(subject.undone.flatMap((edit) => (edit.turn === turn ? edit.id : [])));
  const { undone } = await parts.notes.read(subject.sessionId);
  const undo = undone.findLast(({ edits }) => edits.some((id) => ids.has(id)));
  if (!undo) throw new Error(l10n.t('Turn {0} has not been undone.', turn));
  // A file that looks put back already may only lack what this turn took out of an earlier one.
  const since = new Set(
    undone.slice(undone.indexOf(undo) + 1).flatMap(({ files }) => files.map(({ path }) => path)),
  );
  await takeBack(subject, undo, parts, since);
}

async function takeBack(
  subject: Subject,
  undo: Undo,
  parts: UndoParts,
  undoneSince?: ReadonlySet<string>,
): Promise<void> {
  const [lead, folder] = [l10n.t('Nothing was put back.'), join(parts.dataFolder, 'trash', undo.copies)];
  const [rewrites, refused] = [[] as Rewrite[], [] as Refusal[]];
  for (const [index, { path, ...modes }] of undo.files.entries()) {
    const copyOf = (side: 'before' | 'after'): Content | undefined => {
      const mode = modes[side];
      if (mode === undefined) return undefined;
      const copy = readWorking(join(folder, `${index}.${side}`));
      if (!copy)
        throw new Error(l10n.t('its copy is gone, as the trash is emptied after {0} days', TRASH_DAYS));
      return { text: copy.text, mode };
    };
    try {
      const now = readWorking(path);
      const after = await reverted(now, copyOf('before'), copyOf('after'));
      if (after?.text !== now?.text) rewrites.push({ path, before: now, after });
      else if (undoneSince?.has(path)) throw new Error(reasonOf('changed'));
    } catch (error) {
      refused.push({ path: subject.nameOf(path), reason: messageOf(error) });
    }
  }
  if (refused.length > 0) throw new Inseparable(lead, refused);
  refuseUnsaved(lead, rewrites, subject, parts);
  await writeAll(rewrites, lead, subject);
  await note(subject, undo, undefined, parts);
}

/** What a file comes to without the step from `before` to `after`. */
async function reverted(
  now: Content | undefined,
  before: Content | undefined,
  after: Content | undefined,
): Promise<Content | undefined> {
  if (now?.text === before?.text) return now;
  if (now?.text === after?.text)
    return before && { ...before, mode: now && now.mode !== after?.mode ? now.mode : before.mode };
  if (!now || !before || !after)
    throw new Error(reasonOf(now ? (after ? 'changed' : 'inTheWay') : 'missing'));
  const text = await carryOver(now.text, after.text, before.text);
  if (text === undefined) throw new Error(reasonOf('changed'));
  return { text, mode: now.mode };
}

function refuseUnsaved(
  lead: string,
  rewrites: readonly Rewrite[],
  subject: Subject,
  { unsaved }: UndoParts,
): void {
  const reason = l10n.t('it has changes in the editor that are not saved');
  const refused = rewrites.flatMap(({ path }) =>
    unsaved.has(path) ? { path: subject.nameOf(path), reason } : [],
  );
  if (refused.length > 0) throw new Inseparable(lead, refused);
}

/** All or none. `onRolledBack` runs only once every file is as it was. */
async function writeAll(
  rewrites: readonly Rewrite[],
  lead: string,
  subject: Subject,
  onRolledBack?: () => Promise<unknown>,
): Promise<void> {
  const written: Rewrite[] = [];
  for (const rewrite of rewrites) {
    try {
      await write(rewrite);
      written.unshift(rewrite);
    } catch (error) {
      for (const { path, before, after } of written) await write({ path, before: after, after: before });
      await onRolledBack?.();
      throw new Inseparable(lead, [{ path: subject.nameOf(rewrite.path), reason: messageOf(error) }]);
    }
  }
}

async function write({ path, before, after }: Rewrite): Promise<void> {
  if (readWorking(path)?.text !== before?.text) throw new Error(l10n.t('it has just been changed'));
  if (!after) return rm(path);
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, after.text, after.mode);
}

function note(
  { sessionId }: Subject,
  undo: Undo,
  next: Undo | undefined,
  { notes }: UndoParts,
): Promise<unknown> {
  return notes.update(sessionId, (now) => ({
    ...now,
    undone: [...now.undone.filter(({ copies }) => copies !== undo.copies), ...(next ? [next] : [])],
  }));
}
