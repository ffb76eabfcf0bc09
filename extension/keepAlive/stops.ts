import type { Holder, Holders } from '../holder/port';
import type { ReportError } from '../system/errors';

/** A holder that no workspace's terminal can stand for is an open terminal under its own id. */
export function holdersOfTerminals(living: readonly Holder[], terminalIds: readonly string[]): Holder[] {
  return living.filter(({ id, terminalId }) => terminalIds.includes(terminalId) || terminalIds.includes(id));
}

/** The stops of holders that this peer has begun. Closing a terminal waits for none, and a launch waits for all. */
export class Stops {
  readonly #ids = new Set<string>();
  #all: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly holders: Pick<Holders, 'stop'>,
    private readonly reportError: ReportError,
  ) {}

  /** Never rejects. */
  get settled(): Promise<unknown> {
    return this.#all;
  }

  /** Its record may be yet to say that it is stopping, and it must not be adopted again. */
  has(holderId: string): boolean {
    return this.#ids.has(holderId);
  }

  begin(holderIds: readonly string[] | Promise<readonly string[]>): void {
    const stopped =
      holderIds instanceof Promise ? holderIds.then((ids) => this.#stop(ids)) : this.#stop(holderIds);
    this.#all = Promise.all([this.#all, stopped.catch(this.reportError)]).then(() => undefined);
  }

  async #stop(ids: readonly string[]): Promise<void> {
    for (const id of ids) this.#ids.add(id);
    await Promise.all(ids.map((id) => this.holders.stop(id).finally(() => this.#ids.delete(id))));
  }
}
