import type { Label, Transcript } from '../archive';
import { asCount, type Fields } from '../fields';
import { GrowingFile } from '../growingFile';
import { type Ends, isSettled, labelOf, readEnds, readOn } from './ends';

/** A transcript that was written this recently is likely to be asked for again. */
const RECENT_MS = 60 * 60_000;
const MOST_FOLLOWED = 200;

/** Labels transcripts. One that changes at every turn is read on from where it was left. */
export class Labels {
  readonly #followed = new Map<string, { readonly ends: Ends; readonly mark: Fields }>();

  async of({ file, modifiedAt }: Transcript, isSubagent: boolean): Promise<Label> {
    const known = this.#followed.get(file);
    this.#followed.delete(file);
    if (Date.now() - modifiedAt > RECENT_MS) return labelOf(await readEnds(file, isSubagent));

    const growing = new GrowingFile(file);
    try {
      const mark = growing.markAt();
      const ends =
        known && growing.continues(known.mark)
          ? await readOn(file, isSubagent, known.ends, asCount(known.mark.offset))
          : await readEnds(file, isSubagent);
      if (isSettled(ends)) this.#followed.set(file, { ends, mark });
      for (const each of [...this.#followed.keys()].slice(0, -MOST_FOLLOWED)) this.#followed.delete(each);
      return labelOf(ends);
    } finally {
      growing.close();
    }
  }
}
