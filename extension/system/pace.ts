import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** Awaited between small steps of work. It rejects once the work is cancelled. */
export type Pace = () => Promise<void>;

/** Lets the event loop turn every few milliseconds, since the extension host has other work. */
export function paced(signal?: AbortSignal): Pace {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart > SLICE_MS) {
      await setImmediate();
      sliceStart = performance.now();
    }
    signal?.throwIfAborted();
  };
}
