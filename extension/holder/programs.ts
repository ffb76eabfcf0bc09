import { join } from 'node:path';
import type { HolderRecord } from './record';

export const programIn = (build: string, name: 'holder' | 'client' | 'launcher'): string =>
  join(build, 'holder', `${name}.cjs`);

/**
 * A flood would grow V8's young generation to 32 MB, and each helper thread keeps memory of its own.
 * `--lite-mode` saves 2 MB more, but makes a flood ten times slower.
 */
export const SMALL_HEAP = [
  '--max-semi-space-size=1',
  '--optimize-for-size',
  '--single-threaded',
  '--v8-pool-size=1',
];

/** Carries the agent's NODE_OPTIONS past our own programs, which must not load what it names. */
export const SAVED_NODE_OPTIONS = 'AI_WORKSPACE_NODE_OPTIONS';

/** In place of a client's pid, for a holder that no terminal shows. */
export const UNSEEN = 'unseen';

/** What the launcher hands to a holder, on its standard input. Both are of one build. */
export interface Launch {
  readonly dataFolder: string;
  readonly terminalId: string;
  /** The shim, which is about to become the client. Without one the agent starts at once. */
  readonly clientPid?: number;
  readonly executable: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** A holder's one line on its standard output. Until it has reported its record, it has started no agent. */
export type Report = { readonly record: HolderRecord } | { readonly failure: string };

export const DETACH_KEY_FLAG = '--detach-key';

export const isShellName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);
