import { type RunQuery, runQuery } from './processes/query';
import { kernelStart } from './thisMachine';
import { WEVTUTIL } from './windowsPrograms';

/** Type 0 is a cold start and 1 a Fast Startup. 2 is the end of a hibernation, which programs live through. */
const LAST_START =
  "*[System[Provider[@Name='Microsoft-Windows-Kernel-Boot'] and EventID=27] and EventData[Data[@Name='BootType']='0' or Data[@Name='BootType']='1']]";

let poweredOn: Promise<number> | undefined;

/** When the machine last started. */
export async function bootTime(): Promise<number> {
  const byUptime = Math.round(kernelStart());
  if (process.platform !== 'win32') return byUptime;
  return Math.max(byUptime, await (poweredOn ??= lastPowerOn(runQuery)));
}

/** Windows' usual "Shut down" ends every program, but its uptime runs on. 0 if its log does not tell. */
export async function lastPowerOn(run: RunQuery): Promise<number> {
  const args = ['qe', 'System', `/q:${LAST_START}`, '/rd:true', '/c:1', '/f:xml'];
  const event = await run({ program: WEVTUTIL, args }).catch(() => '');
  const at = Date.parse(/SystemTime='([^']+)'/.exec(event)?.[1] ?? '');
  return at <= Date.now() ? at : 0;
}
