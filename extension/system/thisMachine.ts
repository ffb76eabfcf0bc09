// Machines can share a home, and so can a container and its host. The pids and sockets of one mean nothing on the
// other, so a record that holds any also holds its origin. Hooks and plugins use this too, so it loads no library.
import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { digestOf } from './digest';
import type { Origin } from './origin';

/** `earlier` is this machine before a reboot, or this container before a restart: its processes have all ended. */
export type Whence = 'here' | 'earlier' | 'elsewhere';

/** A peer or a holder touches its record this often, for machines that cannot see its process. */
export const TOUCH_MS = 60_000;

/** What another machine has left is for it to clear away. After this long it will probably never come back to. */
const ABANDONED_MS = 30 * 24 * 60 * 60 * 1000;

/** The kernel's own pid namespace, which lasts as long as the boot. */
const FIRST_PID_SPACE = 'pid:[4026531836]';

let lasting: Origin | undefined;

export function thisMachine(): Origin {
  lasting ??= {
    machineId: machineIdFrom(attempt(readSystemId)),
    bootId: bootId(),
    pidSpace: attempt(() => readlinkSync('/proc/self/ns/pid')),
  };
  return { machine: hostname(), ...lasting };
}

/** Differs between machines and between boots, whatever the clock does. Only Linux has one. */
export function bootId(): string | undefined {
  return attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim());
}

/** The system's own id is meant to stay private. */
export function machineIdFrom(systemId: string | undefined): string | undefined {
  return systemId ? digestOf(systemId, 16) : undefined;
}

/** Where a record was written, last at `writtenAt`. One that does not say counts as this machine's. */
export function whence(origin: Origin, writtenAt: number, own = thisMachine()): Whence {
  const differs = (key: keyof Origin): boolean =>
    origin[key] !== undefined && own[key] !== undefined && origin[key] !== own[key];
  if (!isLinux(origin) && origin.machineId === undefined) return 'here';
  if (isLinux(origin) !== isLinux(own)) return 'elsewhere';
  // A Mac's name changes with the network. Off Linux a process's start is a date, so it tells the boot by itself.
  if (!isLinux(own)) return differs('machineId') ? 'elsewhere' : 'here';

  const isSameKernel = origin.bootId === undefined ? !differs('machineId') : !differs('bootId');
  if (isSameKernel && !differs('pidSpace')) return 'here';
  // Clones of one image share its id, and many machines are called `localhost`.
  if (differs('machine') || differs('machineId')) return 'elsewhere';
  if (!isSameKernel) return 'earlier';
  return isGuest(origin) && isGuest(own) && writtenAt < upSince() ? 'earlier' : 'elsewhere';
}

/**
 * Whether what seems another machine is probably this one, before a rebuild or a reboot gave it a new name or id.
 * A clone's record looks the same, if it is older than our start.
 */
export function isReplaced(
  origin: Origin,
  writtenAt: number,
  own = thisMachine(),
  platform = process.platform,
): boolean {
  if (isLinux(origin) !== isLinux(own)) return false;
  // On Windows the id is made from the name.
  if (!isLinux(own)) return platform === 'win32' && writtenAt < kernelStart();
  if (isGuest(origin) && isGuest(own)) return writtenAt < upSince();
  const hasOurId = (origin.machineId ?? own.machineId) === (own.machineId ?? origin.machineId);
  return (hasOurId || origin.machine === own.machine) && writtenAt < kernelStart();
}

/** Whether a record that is touched while its process lives still is. Two clocks may differ by a minute or so. */
export function isStillTouched(touchedAt: number): boolean {
  return Date.now() - touchedAt < 3 * TOUCH_MS;
}

export function isAbandoned(writtenAt: number): boolean {
  return Date.now() - writtenAt > ABANDONED_MS;
}

/** When the uptime began. */
export function kernelStart(): number {
  return Date.now() - uptime() * 1000;
}

/** When this machine, or this container, was started. */
export function upSince(): number {
  const stat = attempt(() => readFileSync('/proc/1/stat', 'utf8')) ?? '';
  // The 22nd field, in hundredths of a second. The second is the program's name, which may hold spaces.
  return kernelStart() + (Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]) || 0) * 10;
}

/** Eight hex digits that all processes share whose pids mean the same, for where only a name can be stored. */
export function pidTag(): string {
  const { machineId, bootId, pidSpace } = thisMachine();
  return digestOf(JSON.stringify([bootId ?? machineId, pidSpace]), 8);
}

function isLinux({ bootId, pidSpace }: Origin): boolean {
  return (bootId ?? pidSpace) !== undefined;
}

/** A container, a sandbox or a WSL distribution. */
function isGuest({ pidSpace = FIRST_PID_SPACE }: Origin): boolean {
  return pidSpace !== FIRST_PID_SPACE;
}

function readSystemId(): string | undefined {
  // Its name changes only by hand, and cloned installations share every id.
  if (process.platform === 'win32') return hostname().toLowerCase();
  if (process.platform !== 'darwin') return readFileSync('/etc/machine-id', 'utf8').trim();
  const args = ['-rd1', '-c', 'IOPlatformExpertDevice'];
  const hardware = execFileSync('/usr/sbin/ioreg', args, { encoding: 'utf8', stdio: 'pipe', timeout: 2000 });
  return /"IOPlatformUUID" = "([^"]+)"/.exec(hardware)?.[1];
}

function attempt(read: () => string | undefined): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
