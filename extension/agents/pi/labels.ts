import { keepLatest } from '../../system/iterables';
import { jsonIn, linesIn, linesWith, readBlocks } from '../../system/lines';
import type { Label } from '../archive';
import { titlesOf } from '../defaultNames';
import { asCount, asFields, asText, type Fields } from '../fields';
import { GrowingFile } from '../growingFile';
import { assertHasRecords, costOf, lastTimeIn, markersOf, SEARCH_BYTES } from '../logs';
import { titleFrom } from '../words';
import { readHeader } from './header';
import { formatOf } from './records';

/** The end of `session_info`, from a rare character on, which is found faster. */
const NAMING = markersOf('_info"');
const MOST_FOLLOWED = 200;

/** Pi generates no title, so a session without a name goes by its first prompt. */
export class Labels {
  readonly #names = new Map<string, { readonly name: string | undefined; readonly mark: Fields }>();

  async of(file: string): Promise<Label> {
    const [{ id, cwd }, updatedAt] = [await readHeader(file), await lastTime(file)];
    if (id === undefined && updatedAt === undefined) await assertHasRecords(file);
    const [name, prompt] = [await this.#nameOf(file), await firstPrompt(file)];
    const blank = updatedAt === undefined && prompt === undefined;
    return { ...titlesOf(name, prompt, cwd), cwd, blank, updatedAt };
  }

  /** A name is written once, anywhere in the file. So all of that is searched, and later only what it has gained. */
  async #nameOf(file: string): Promise<string | undefined> {
    const growing = new GrowingFile(file);
    try {
      const [known, mark] = [this.#names.get(file), growing.markAt()];
      const before = known && growing.continues(known.mark) ? known : undefined;
      let name = before?.name;
      for await (const block of readBlocks(file, { from: asCount(before?.mark.offset) })) {
        for (const line of linesWith(block, NAMING)) {
          const record = asFields(jsonIn(line));
          if (record.type === 'session_info') name = titleFrom(asText(record.name));
        }
      }
      return keepLatest(this.#names, file, { name, mark }, MOST_FOLLOWED).name;
    } finally {
      growing.close();
    }
  }
}

/** A `!` command stands in only if there is no prompt. */
async function firstPrompt(file: string): Promise<string | undefined> {
  const format = formatOf({ messagesOnly: true });
  let command: string | undefined;
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { outlined: true })) {
    for (const line of linesIn(block)) {
      const [content] = format.contentsOf(line);
      if (content?.kind !== 'message' || content.role !== 'user') continue;
      if (!content.via) return titleFrom(content.text);
      command ??= titleFrom(content.text);
    }
    if ((budget -= costOf(block)) < 0) break;
  }
  return command;
}

async function lastTime(file: string): Promise<number | undefined> {
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    const at = lastTimeIn(block, formatOf({}));
    if (at !== undefined || (budget -= costOf(block)) < 0) return at;
  }
  return undefined;
}
