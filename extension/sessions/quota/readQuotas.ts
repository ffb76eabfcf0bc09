import type { Quota } from '../../../shared/quota';
import { findTerminalAgent, type Home, meterFolderOf, type MeterReader } from '../../agents';
import { withoutCarried } from '../../history/carriedReadings';
import type { ReportError } from '../../system/errors';
import { accountsOf, windowsIn } from './windows';

/** Undefined for an agent without a quota. */
export async function openMeter(home: Home, dataFolder: string): Promise<MeterReader | undefined> {
  const folder = meterFolderOf(dataFolder, home);
  const reader = await findTerminalAgent(home.agent)?.quota?.open(home.folder, folder);
  return reader && withoutCarried(reader, folder);
}

/** Every account's windows, once. An account that cannot be read goes to `onError`, and hides no other. */
export async function readQuotas(
  homes: readonly Home[],
  dataFolder: string,
  onError: ReportError,
): Promise<Quota[]> {
  const reading = homes.map(async (home) => {
    const meter = await (await openMeter(home, dataFolder))?.read([]).catch(onError);
    return { home, windows: windowsIn(meter?.readings ?? [], Date.now()) };
  });
  return accountsOf(await Promise.all(reading)).flatMap(({ agent, configFolder, windows }) =>
    windows.map((window) => ({ agent, configFolder, ...window })),
  );
}
