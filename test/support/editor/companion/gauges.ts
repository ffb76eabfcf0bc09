// Readings of the extension host that the companion shares with the product.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { writeFile } from 'node:fs/promises';
import { Session } from 'node:inspector/promises';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Gauging, Reading } from './protocol';

/** In ms. Unlike the clock, it stands still while the thread waits for a core. Node has it from 22.19. */
function threadTime(): number {
  const { user, system } = (process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }).threadCpuUsage();
  return (user + system) / 1000;
}

/** Returns the function that stops them. */
export async function startGauges({ stalls, profileFile }: Gauging): Promise<() => Promise<Reading>> {
  const inspector = new Session();
  if (profileFile) {
    inspector.connect();
    await inspector.post('Profiler.enable');
    await inspector.post('Profiler.start');
  }
  let spawned = 0;
  const count = (): void => void spawned++;
  subscribe('child_process', count);
  const delays = monitorEventLoopDelay({ resolution: 5 });
  if (stalls) delays.enable();
  const threadBegan = threadTime();
  let [turnBegan, busyMs] = [threadBegan, 0];
  const endTurn = (): void => {
    const now = threadTime();
    [turnBegan, busyMs] = [now, Math.max(busyMs, now - turnBegan)];
  };
  const turns = stalls ? setInterval(endTurn, 5) : undefined;
  const [began, used] = [performance.now(), process.cpuUsage()];

  return async () => {
    const [ms, { user, system }] = [performance.now() - began, process.cpuUsage(used)];
    endTurn();
    clearInterval(turns);
    delays.disable();
    unsubscribe('child_process', count);
    if (profileFile)
      await writeFile(profileFile, JSON.stringify((await inspector.post('Profiler.stop')).profile));
    inspector.disconnect();
    return {
      ms,
      cpuMs: (user + system) / 1000,
      threadMs: turnBegan - threadBegan,
      stallMs: delays.max / 1e6,
      busyMs,
      spawned,
    };
  };
}

export async function weigh(): Promise<{ liveMb: number; residentMb: number }> {
  const inspector = new Session();
  inspector.connect();
  await inspector.post('HeapProfiler.collectGarbage');
  setImmediate(() => inspector.disconnect()); // from inside its own callback, that never returns
  const { heapUsed, external, rss } = process.memoryUsage();
  return { liveMb: (heapUsed + external) / 2 ** 20, residentMb: rss / 2 ** 20 };
}
