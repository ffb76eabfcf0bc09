import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { Outcome } from '../../hosts/protocol';
import { Documents, jsonFilesIn } from '../../system/documents';
import type { ReportError } from '../../system/errors';

/** Without an outcome, it has begun. */
const Receipt = z.looseObject({ id: z.string(), outcome: Outcome.optional() });
const File = z.looseObject({ version: z.int().positive(), receipts: z.array(Receipt) });

const ID = 'receipts';
/** Far more than are sent while another machine waits to ask about one. */
const KEPT = 2000;
const END_MS = 10_000;
const LOOK_MS = 100;

/** What this machine has done for others. Whoever is first writes a request's receipt: its doer, or who asks after it. */
export class Receipts {
  readonly #file: Documents<z.infer<typeof File>>;

  constructor(
    dataFolder: string,
    private readonly reportError: ReportError,
  ) {
    const kind = {
      schema: File,
      empty: { version: 1, receipts: [] },
      ...jsonFilesIn(dataFolder),
    };
    this.#file = new Documents(kind, reportError);
  }

  /** `work` must not reject. */
  async once(id: string, work: () => Promise<Outcome>): Promise<Outcome> {
    if (!(await this.#add({ id })))
      return (await this.settle(id)) ?? { failure: l10n.t('It is being done already.') };
    const outcome = await work();
    // It is done, so nothing may say that it failed.
    await this.#file
      .update(ID, (file) => ({
        ...file,
        receipts: file.receipts.map((each) => (each.id === id ? { id, outcome } : each)),
      }))
      .catch(this.reportError);
    return outcome;
  }

  /** One that is still on its way, in a connection that was given up, is refused when it comes. Null while it runs. */
  async settle(id: string): Promise<Outcome | null> {
    await this.#add({ id, outcome: { failure: l10n.t('The connection dropped before it arrived.') } });
    for (const deadline = performance.now() + END_MS; performance.now() < deadline;) {
      const outcome = (await this.#file.read(ID)).receipts.find((each) => each.id === id)?.outcome;
      if (outcome) return outcome;
      await delay(LOOK_MS);
    }
    return null;
  }

  #add(receipt: z.infer<typeof Receipt>): Promise<boolean> {
    return this.#file.update(ID, (file) =>
      file.receipts.some(({ id }) => id === receipt.id)
        ? file
        : { ...file, receipts: [receipt, ...file.receipts].slice(0, KEPT) },
    );
  }
}
