import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { EditedTurn, SessionChanges } from '../../shared/changes';
import type { History, StoredSession } from '../history/port';
import { digestOf } from '../system/digest';
import { disposeTogether, Emitter, type Event } from '../system/events';
import { withLock } from '../system/lock';
import { realFile } from '../system/paths';
import type { Editor } from '../windows/editor';
import {
  accountOf,
  editedTurns,
  idOfFile,
  type Looking,
  type SeparatedFile,
  separatedFiles,
} from './account';
import { commit } from './commit';
import { Diffs } from './diff';
import { type CommitPlan, planCommit } from './planCommit';
import { Separations } from './separation';
import { type Subject, subjectOf, turnOf } from './subject';
import { redoTurn, undoTurn } from './undo';
import type { Works } from './works';

export interface ChangesParts {
  readonly works: Works;
  readonly history: Pick<History, 'find'>;
  readonly dataFolder: string;
  readonly editor: Pick<Editor, 'isTrusted' | 'openFiles'>;
}

/** A session's changes against the files as they are now. The editor and the command line do the same with them. */
export class Changes {
  readonly diffs: Diffs;
  readonly #committed = new Emitter();
  #latest: { readonly sessionId: string; readonly separations: Separations } | undefined;

  constructor(private readonly parts: ChangesParts) {
    this.diffs = new Diffs(this, parts.history);
  }

  /** After a mark, an undo or a commit. */
  readonly onDidChange: Event = (listener) =>
    disposeTogether(this.parts.works.onDidChange(listener), this.#committed.event(listener));

  /** It checks that there is such a turn. */
  async subjectOf(session: StoredSession, turn?: number): Promise<Subject> {
    const subject = await subjectOf(session, await this.parts.works.inFull(session));
    if (turn !== undefined) turnOf(subject, turn);
    return subject;
  }

  async describe(session: StoredSession, turn?: number): Promise<SessionChanges> {
    const subject = await this.subjectOf(session, turn);
    const notes = await this.parts.works.notes.read(subject.sessionId).catch(() => undefined);
    return accountOf(subject, turn, notes?.reviewed ?? {}, this.#looking(subject));
  }

  async turnsOf(session: StoredSession): Promise<EditedTurn[]> {
    return editedTurns(await this.subjectOf(session));
  }

  /** `only` is a file's id. */
  filesOf(
    subject: Subject,
    which: { readonly turn?: number; readonly only?: string },
  ): Promise<SeparatedFile[]> {
    return separatedFiles(subject, which, this.#looking(subject));
  }

  /** `file` is its id or its whole path. The mark holds until the file changes. */
  async markReviewed(session: StoredSession, file: string, isReviewed: boolean): Promise<void> {
    const subject = await this.subjectOf(session);
    const only = /^[\da-f]{16}$/.test(file) ? file : idOfFile(await realFile(file));
    const [found] = await this.filesOf(subject, { only });
    if (!found) throw new Error(l10n.t('This session has not changed that file.'));
    const { path } = found.story;
    await this.parts.works.notes.update(subject.sessionId, (notes) => {
      const others = Object.entries(notes.reviewed).filter(([each]) => each !== path);
      return {
        ...notes,
        reviewed: Object.fromEntries(isReviewed ? [...others, [path, found.digest]] : others),
      };
    });
  }

  async planCommit(subject: Subject, turn: number | undefined): Promise<CommitPlan> {
    this.#refuseRestricted();
    return planCommit(subject, turn);
  }

  /** The subject's edits, whatever the session has done since. */
  commit(
    subject: Subject,
    turn: number | undefined,
    message: string,
  ): Promise<CommitPlan & { readonly hash: string }> {
    return this.#alone(subject, async () => {
      const plan = await this.planCommit(subject, turn);
      const hash = await commit(plan, message);
      this.#committed.fire();
      return { ...plan, hash };
    });
  }

  /** The turn that an undo or a redo takes unless it is told. */
  async latestTurn({ sessionId, edits, undone }: Subject, how: 'undo' | 'redo'): Promise<number | undefined> {
    if (how === 'undo') return edits.reduce((latest, { turn }) => Math.max(latest, turn), 0) || undefined;
    const ids = (await this.parts.works.notes.read(sessionId)).undone.findLast(
      ({ isComplete }) => isComplete,
    )?.edits;
    return undone.find(({ id }) => id === ids?.[0])?.turn;
  }

  async undo(session: StoredSession, turn: number, how: 'undo' | 'redo'): Promise<void> {
    const { works, dataFolder, editor } = this.parts;
    this.#refuseRestricted();
    await this.#alone(await this.subjectOf(session, turn), async () => {
      // Read again, as the lock's last holder may have undone it.
      const subject = await this.subjectOf(session);
      if (how === 'undo' && !subject.edits.some((edit) => edit.turn === turn)) {
        throw new Error(
          subject.undone.some((edit) => edit.turn === turn)
            ? l10n.t('Turn {0} has been undone already.', turn)
            : l10n.t('Turn {0} has no edits to undo.', turn),
        );
      }
      const paths = editor.openFiles().flatMap(({ path, isUnsaved }) => (isUnsaved ? realFile(path) : []));
      const unsaved = new Set(await Promise.all(paths));
      await (how === 'undo' ? undoTurn : redoTurn)(subject, turn, {
        dataFolder,
        notes: works.notes,
        unsaved,
      });
    });
  }

  #refuseRestricted(): void {
    if (!this.parts.editor.isTrusted())
      throw new Error(l10n.t('In Restricted Mode, edits can be shown but not committed or undone.'));
  }

  /** One commit or undo at a time in a checkout, among all peers. */
  #alone<Result>({ repository, sessionId }: Subject, work: () => Promise<Result>): Promise<Result> {
    return withLock(
      join(this.parts.dataFolder, 'locks', `changes-${digestOf(repository?.root ?? sessionId, 16)}`),
      work,
    );
  }

  #looking({ sessionId }: Subject): Looking {
    if (this.#latest?.sessionId !== sessionId) this.#latest = { sessionId, separations: new Separations() };
    return { separations: this.#latest.separations, mayRunGit: this.parts.editor.isTrusted() };
  }
}
