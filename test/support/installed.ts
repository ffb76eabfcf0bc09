import { installCommandLine } from '../../extension/system/commandLine';
import { placesIn } from './fakes/ports';

/** Gives a scratch home our command, as the editor's own action does on that machine. */
export async function installIn(home: string): Promise<void> {
  await installCommandLine({ ...placesIn(home), runtime: process.execPath });
}
