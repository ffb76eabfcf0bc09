import { createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { StartedWith } from '../../shared/model';
import { readText, writePrivate } from '../system/files';
import { withLock } from '../system/lock';
import { PrivateValues } from '../workspaces/privateValues';
import type { SnapshotSession } from './format';

/** Tells the flags that we recorded from any that were written by hand, by a key that stays on this machine. */
export class FlagSigner {
  /** A value is named after its content, so that each snapshot does not store it again. */
  readonly privateValues: PrivateValues;

  private constructor(
    dataFolder: string,
    private readonly key: string,
  ) {
    this.privateValues = new PrivateValues(dataFolder, (value) => this.#sign(value));
  }

  static async open(dataFolder: string): Promise<FlagSigner> {
    const file = join(dataFolder, 'private', 'key');
    const create = async (): Promise<string> => {
      const key = await readText(file);
      if (key) return key;
      await writePrivate(file, randomBytes(32).toString('hex'));
      return create();
    };
    const key = await readText(file);
    return new FlagSigner(dataFolder, key?.length ? key : await withLock(file, create));
  }

  sign(row: SnapshotSession): SnapshotSession {
    return {
      ...row,
      ...(needsSignature(row) && { seal: this.#signatureOf(row) }),
      ...(row.startedWith && { startSeal: this.#startSignatureOf(row) }),
    };
  }

  hasSignedFlags(row: SnapshotSession): boolean {
    return !needsSignature(row) || row.seal === this.#signatureOf(row);
  }

  /** It has a signature of its own, so that a flag added by hand costs the row none of its variables. */
  hasSignedStart(row: SnapshotSession): boolean {
    return row.startedWith !== undefined && row.startSeal === this.#startSignatureOf(row);
  }

  #signatureOf({
    agent,
    sessionId,
    projectPath,
    configFolder,
    flags = [],
    fullAccess = false,
  }: SnapshotSession): string {
    return this.#sign(JSON.stringify([agent, sessionId, projectPath, configFolder, flags, fullAccess]));
  }

  #startSignatureOf({ agent, sessionId, projectPath, startedWith }: SnapshotSession): string {
    // Parsing puts the fields in one order, however they were written.
    return this.#sign(JSON.stringify([agent, sessionId, projectPath, StartedWith.parse(startedWith)]));
  }

  #sign(text: string): string {
    return createHmac('sha256', this.key).update(text).digest('hex').slice(0, 32);
  }
}

function needsSignature({ configFolder, flags = [], fullAccess = false }: SnapshotSession): boolean {
  return configFolder !== undefined || flags.length > 0 || fullAccess;
}
