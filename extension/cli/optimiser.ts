import { setFlagsFromString } from 'node:v8';

const HELD_MS = 600;

/**
 * A listing is over before V8's optimised code pays: making it takes a third of the CPU time. Call this once the
 * command's code is loaded, since V8 refuses kept code while a flag differs, and tags what it saves with its flags.
 */
export function holdBackOptimiser(): void {
  const release = (): void => setFlagsFromString('--opt');
  setFlagsFromString('--no-opt');
  setTimeout(release, HELD_MS).unref();
  process.prependOnceListener('exit', release);
}
