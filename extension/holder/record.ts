import type { EndedHolder, Holder } from './port';

export const RECORD_VERSION = 1;

/** `held/<id>.json`. Only its holder writes it. A later build may add fields under the same version. */
export interface HolderRecord extends Holder {
  readonly version: typeof RECORD_VERSION;
  readonly host: string;
  readonly boot?: string;
  /** With those two, its origin. */
  readonly machineId?: string;
  readonly pidSpace?: string;
  /** The folder that it runs from. */
  readonly build: string;
  readonly exit?: EndedHolder['exit'];
}
