import { createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { StartedWith } from '../../shared/model';
import { readText, writePrivate } from '../system/files';
import { withLock } from '../system/lock';
import { PrivateValues } from '../workspaces/privateValues';
import type { Row } from './format';

/** Tells the flags that we recorded from any that were written by hand, by a key that stays on this machine. */
export class Seals {
  /** A value is named after its content, so that each snapshot does not store it again. */
  readonly privateValues: PrivateValues;

  private constructor(
    sharedHome: string,
    private readonly key: string,
  ) {
    this.privateValues = new PrivateValues(sharedHome, (value) => this.#sign(value));
  }

  static async open(sharedHome: string): Promise<Seals> {
    const file = join(sharedHome, 'private', 'key');
    const create = async (): Promise<string> => {
      const key = await readText(file);
      if (key) return key;
      await writePrivate(file, randomBytes(32).toString('hex'));
      return create();
    };
    const key = await readText(file);
    return new Seals(sharedHome, key?.length ? key : await withLock(file, create));
  }

  seal(row: Row): Row {
    return hasExtras(row) ? { ...row, seal: this.#sealOf(row) } : row;
  }

  vouchesFor(row: Row): boolean {
    return !hasExtras(row) || row.seal === this.#sealOf(row);
  }

  #sealOf({
    agent,
    sessionId,
    projectPath,
    configFolder,
    flags = [],
    fullAccess = false,
    startedWith,
  }: Row): string {
    // Parsing puts the fields in one order, however they were written.
    const more = startedWith ? [StartedWith.parse(startedWith)] : [];
    return this.#sign(
      JSON.stringify([agent, sessionId, projectPath, configFolder, flags, fullAccess, ...more]),
    );
  }

  #sign(text: string): string {
    return createHmac('sha256', this.key).update(text).digest('hex').slice(0, 32);
  }
}

function hasExtras({ configFolder, flags = [], fullAccess = false, startedWith }: Row): boolean {
  return configFolder !== undefined || flags.length > 0 || fullAccess || startedWith !== undefined;
}
