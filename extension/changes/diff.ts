// The sides of a session's diff. A key says all that is needed to make its text again after a reload.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import type { History, StoredSession } from '../history/port';
import { exists } from '../system/files';
import { keepLatest } from '../system/iterables';
import { paced } from '../system/pace';
import type { DiffEntry, MadeText } from '../system/ui';
import type { ChangedFile } from '../worktrees/changes';
import { diffOf } from '../worktrees/diff';
import { otherFilesOf, type SeparatedFile } from './account';
import { netOf } from './net';
import { Alphabet, textOf, withoutReturns } from './separate/lines';
import { putIn } from './separate/putIn';
import { stepsOf } from './separate/steps';
import { partOf } from './separation';
import type { Subject } from './subject';
import { readWorking, tryReadWorking } from './workingFile';

/** Stands between two passages of a file. */
const GAP = '⋯\n';
const MOST_READINGS = 4;

/** `without`: the working file without the edits. `with`: the committed file with them. */
export const EditedText = z.object({
  session: z.string(),
  turn: z.int().optional(),
  path: z.string(),
  side: z.enum(['without', 'with', 'recordedBefore', 'recordedAfter']),
});
type EditedText = z.infer<typeof EditedText>;

interface Source {
  subjectOf(session: StoredSession, turn?: number): Promise<Subject>;
  filesOf(subject: Subject, which: { readonly turn?: number }): Promise<SeparatedFile[]>;
}

interface Reading {
  readonly at: number;
  readonly files: Promise<ReadonlyMap<string, SeparatedFile>>;
}

export class Diffs {
  /** The editor asks for every text of a diff at once, so one reading serves until a file changes. */
  readonly #readings = new Map<string, Reading>();

  constructor(
    private readonly changes: Source,
    private readonly history: Pick<History, 'find'>,
  ) {}

  /** Its own edits. `only` is a file's id. */
  async ofEdits(session: StoredSession, turn?: number, only?: string): Promise<DiffEntry[]> {
    const files = await this.#read(session.transcript.id, turn, () => Promise.resolve(session)).files;
    return [...files.values()].flatMap((file): DiffEntry[] => {
      if (only !== undefined && file.id !== only) return [];
      const made = (side: EditedText['side']): MadeText => madeText(session, turn, file, side);
      const common = { file: file.story.path };
      if (file.isSeparate) {
        const before = file.before === undefined ? undefined : made('without');
        return [{ ...common, before, after: file.exists ? 'file' : undefined }];
      }
      const { before, lines } = recordedOf(file, turn);
      return [
        {
          ...common,
          before: file.change === 'add' && !before ? undefined : made('recordedBefore'),
          after: file.change === 'delete' ? undefined : made('recordedAfter'),
          lines,
        },
      ];
    });
  }

  /** What else is uncommitted in its checkout. */
  async ofOthers(session: StoredSession): Promise<DiffEntry[]> {
    const subject = await this.changes.subjectOf(session);
    const { repository } = subject;
    if (!repository) return [];
    const own = [
      ...(await this.#read(subject.sessionId, undefined, () => Promise.resolve(session)).files).values(),
    ];
    const [committed, fork = ''] = await Promise.all([repository.entries('commit'), repository.head()]);
    const files: ChangedFile[] = [];
    for (const path of await otherFilesOf(subject, own)) {
      const isThere = await exists(join(repository.root, path));
      if (isThere || committed.has(path))
        files.push({ path, change: committed.has(path) ? (isThere ? 'modified' : 'deleted') : 'added' });
    }
    const shared = new Map(own.map((file) => [file.story.path, file]));
    return (await diffOf({ root: repository.root, fork, files })).map((entry) => {
      const file = entry.after === 'file' ? shared.get(entry.file) : undefined;
      return file ? { ...entry, before: madeText(session, undefined, file, 'with') } : entry;
    });
  }

  /**
   * Never rejects, since a file whose text fails would be left out of the diff. Beside a working file it is never a
   * message, which the editor's Revert would write into that file.
   */
  async text(key: EditedText): Promise<string> {
    const { path, turn, side } = key;
    const file = await this.#fileOf(key).catch(() => undefined);
    if (side === 'recordedBefore' || side === 'recordedAfter')
      return file ? recordedOf(file, turn)[side === 'recordedBefore' ? 'before' : 'after'] : '';
    const text =
      file &&
      (side === 'with'
        ? await withEdits(file).catch(() => undefined)
        : (file.before ?? (file.isSeparate ? '' : undefined)));
    return text ?? tryReadWorking(path)?.text ?? '';
  }

  async #fileOf({ session, turn, path }: EditedText): Promise<SeparatedFile | undefined> {
    const known = this.#readings.get(`${turn} ${session}`);
    const file = (await known?.files.catch(() => undefined))?.get(path);
    const changedAt = (await stat(path).catch(() => undefined))?.ctimeMs ?? 0;
    if (known && file && changedAt <= known.at) return file;
    const latest = this.#readings.get(`${turn} ${session}`);
    const reading =
      latest && latest !== known ? latest : this.#read(session, turn, () => this.history.find(session));
    return (await reading.files).get(path);
  }

  #read(id: string, turn: number | undefined, find: () => Promise<StoredSession | undefined>): Reading {
    const read = async (): Reading['files'] => {
      const session = await find();
      if (!session) throw new Error(l10n.t('There is no session {0}.', id));
      const files = await this.changes.filesOf(await this.changes.subjectOf(session, turn), { turn });
      return new Map(files.map((file) => [file.story.path, file]));
    };
    return keepLatest(this.#readings, `${turn} ${id}`, { at: Date.now(), files: read() }, MOST_READINGS);
  }
}

function madeText(
  { transcript }: StoredSession,
  turn: number | undefined,
  { story }: SeparatedFile,
  side: EditedText['side'],
): MadeText {
  return {
    path: story.path,
    key: JSON.stringify({ session: transcript.id, turn, path: story.path, side } satisfies EditedText),
  };
}

/** The passages that the edits touched, and for each line of `after` its number in the file. */
function recordedOf(
  { story }: SeparatedFile,
  turn: number | undefined,
): { before: string; after: string; lines: number[] } {
  const { passages } = netOf(partOf(story, turn));
  const joined = (side: 'before' | 'after'): string =>
    passages.map((passage) => withoutReturns(passage[side].join('')).replace(/(?<=[^\n])$/, '\n')).join(GAP);
  const lines = passages.flatMap(({ at, after }) => [...after.map((_, index) => at + index + 1), 0]);
  return { before: joined('before'), after: joined('after'), lines };
}

/** Edits that cannot be separated are left out, and so show among the others. */
async function withEdits({ story, committed }: SeparatedFile): Promise<string> {
  const [alphabet, pace] = [new Alphabet(), paced()];
  const [base, working] = [committed, readWorking(story.path)?.text].map((text) =>
    text === undefined ? undefined : alphabet.file(text),
  );
  const steps = await stepsOf(story.edits, { committed }, alphabet, pace);
  const { file = [] } = await putIn(
    steps,
    { base, working, isWanted: () => true, isOld: () => Promise.resolve(true) },
    pace,
  );
  return textOf(file);
}
