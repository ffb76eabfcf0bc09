import { defaultAgent, type Home, homeFolderOf, type Transcript } from '../../agents';
import type { ReportError } from '../../system/errors';
import type { WorkspaceStore } from '../../workspaces/store';
import type { History } from '../port';
import { Retention } from './expiry';
import type { KeptCopies } from './keptCopies';

interface Parts {
  readonly copies: KeptCopies;
  readonly history: Pick<History, 'locate'>;
  readonly store: WorkspaceStore;
  readonly userHome: string;
  readonly reportError: ReportError;
}

/** Those that are asked for together share one walk of the config folder. */
const AT_ONCE = 200;
const ONLY_COPY = 'only';

/** Removes the copies that nobody asks for, but only while the agent's own files have all of them. */
export class SpareCopies {
  /** By session id, what held when its copy had to stay. */
  readonly #stayed = new Map<string, string>();

  constructor(private readonly parts: Parts) {}

  /** Has every copy judged again. */
  forget(): void {
    this.#stayed.clear();
  }

  /** `keeps` is the setting, which also protects a copy that will soon be the only one. Returns the ids that it changed. */
  async remove(unwanted: readonly string[], keeps: boolean, signal: AbortSignal): Promise<string[]> {
    const { reportError } = this.parts;
    const ids = new Set(unwanted);
    for (const id of this.#stayed.keys()) if (!ids.has(id)) this.#stayed.delete(id);
    const [retention, changed] = [new Retention(), [] as string[]];
    const waiting = unwanted.filter((id) => this.#stayed.get(id) !== ONLY_COPY);
    while (waiting.length > 0) {
      for (const { id, home, transcript } of await this.#locate(waiting.splice(0, AT_ONCE))) {
        if (signal.aborted) return changed;
        const basis = transcript ? `${String(keeps)} ${transcript.stamp}` : ONLY_COPY;
        if (this.#stayed.get(id) === basis) continue;
        this.#stayed.set(id, basis);
        if (!transcript) continue;
        changed.push(id);
        const isDue = keeps && (await retention.daysLeftIfFew(transcript, home)) !== undefined;
        await this.#removeIfSpare(id, transcript, home, { keeps, isDue }).catch((error: unknown) => {
          this.#stayed.delete(id);
          reportError(error);
        });
      }
    }
    return changed;
  }

  async #locate(ids: readonly string[]): Promise<{ id: string; home: Home; transcript?: Transcript }[]> {
    const { copies, history, reportError } = this.parts;
    const skip = (error: unknown): [] => (reportError(error), []);
    const homes: { id: string; home: Home }[] = [];
    for (const id of ids) {
      const asking = async (): Promise<typeof homes> =>
        (await copies.sizeOf(id)) === undefined ? [] : [{ id, home: await this.#homeOf(id) }];
      homes.push(...(await asking().catch(skip)));
    }
    const locating = homes.map(({ id, home }) =>
      history.locate(id, home).then((transcript) => [{ id, home, transcript }], skip),
    );
    return (await Promise.all(locating)).flat();
  }

  /** One that stays is kept up to date. */
  async #removeIfSpare(
    id: string,
    { file }: Transcript,
    home: Home,
    { keeps, isDue }: { readonly keeps: boolean; readonly isDue: boolean },
  ): Promise<void> {
    const { copies } = this.parts;
    const isNeeded =
      isDue || (keeps && (await copies.wasPutBack(id))) || (await copies.hasEarlierTurnsThan(id, file));
    if (!isNeeded && (await copies.removeIfAllIn(id, file))) return;
    await copies.keep(id, file, home.folder);
    await copies.keepSideFiles(id, file);
  }

  /** A copy of the first format names its terminal, and not its config folder. */
  async #homeOf(id: string): Promise<Home> {
    const { copies, store, userHome } = this.parts;
    const agent = defaultAgent.id;
    const noted = copies.homeFolderOf(id);
    if (noted !== undefined) return { agent, folder: noted };
    const holder = store.locate((await copies.holderOf(id)) ?? '')?.terminal;
    const home = holder?.kind === 'agent' && holder.agent === agent ? holder.home : undefined;
    const folder = homeFolderOf({ agent, home }, userHome);
    await copies.noteHomeFolder(id, folder);
    return { agent, folder };
  }
}
