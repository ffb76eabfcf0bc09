import { join } from 'node:path';
import * as z from 'zod';
import { Id } from '../../../shared/model';
import { SessionId } from '../../../shared/sessions';
import { Documents } from '../../system/documents';
import type { ReportError } from '../../system/errors';
import type { Disposable, Event } from '../../system/events';
import { Anchor } from './anchor';

const Draft = z.looseObject({
  id: Id,
  session: SessionId,
  /** Of the diff in which it was written. */
  title: z.string(),
  file: z.string(),
  side: z.enum(['before', 'after']),
  /** Its lines are numbered as in the file. */
  anchor: Anchor,
  /** It was written on the earlier side of an excerpt, whose lines have no exact numbers. */
  isRough: z.boolean().optional(),
  text: z.string(),
});
export type Draft = z.infer<typeof Draft>;

const DraftFile = z.looseObject({ version: z.int().positive(), drafts: z.array(Draft) });
const NAME = 'drafts';

/** The comments that have not been sent, of every session and for every window. */
export class Drafts implements Disposable {
  readonly onDidChange: Event;
  readonly #files: Documents<z.infer<typeof DraftFile>>;

  constructor(dataFolder: string, reportError: ReportError) {
    const kind = {
      schema: DraftFile,
      empty: { version: 1, drafts: [] },
      fileOf: () => join(dataFolder, 'comments', `${NAME}.json`),
      lockOf: () => join(dataFolder, 'locks', 'comments'),
    };
    this.#files = new Documents(kind, reportError);
    this.onDidChange = this.#files.onDidChange;
    this.#files.follow([NAME]);
  }

  /** As last read. */
  get all(): readonly Draft[] {
    return this.#files.get(NAME).drafts;
  }

  get problem(): string | undefined {
    return this.#files.problemOf(NAME);
  }

  /** As they are on disk now. */
  async read(): Promise<readonly Draft[]> {
    return (await this.#files.read(NAME)).drafts;
  }

  async update(edit: (drafts: readonly Draft[]) => Draft[]): Promise<void> {
    await this.#files.update(NAME, (file) => ({ ...file, drafts: edit(file.drafts) }));
  }

  /** One that has been reworded since stays. */
  remove(gone: readonly Draft[]): Promise<void> {
    return this.update((drafts) =>
      drafts.filter((draft) => !gone.some(({ id, text }) => id === draft.id && text === draft.text)),
    );
  }

  dispose(): void {
    this.#files.dispose();
  }
}
