// dist/holder/holder.cjs. The launcher starts it, and gives it a `Launch` on standard input.
import { readFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { thisMachine } from '../../system/thisMachine';
import type { Launch, Report } from '../programs';
import { RECORD_VERSION } from '../record';
import { ownProcess } from './family';
import { RunningHolder } from './holder';
import { loadNative } from './pty';

async function main(id: string): Promise<void> {
  const report = (line: Report): unknown => writeSync(1, `${JSON.stringify(line)}\n`);
  let holder: RunningHolder | undefined;
  try {
    const launch = JSON.parse(readFileSync(0, 'utf8')) as Launch;
    const { terminalId, clientPid } = launch;
    const build = dirname(__dirname);
    const { machine = '', bootId, ...origin } = thisMachine();
    const record = {
      version: RECORD_VERSION,
      id,
      terminalId,
      process: ownProcess(),
      since: Date.now(),
      clientPid,
      startedUnseen: clientPid === undefined,
      stopping: false,
      host: machine,
      boot: bootId,
      ...origin,
      build,
    } as const;
    holder = new RunningHolder(launch, loadNative(build), record);
    await holder.files.open();
    report({ record });
  } catch (error) {
    holder?.files.close();
    report({ failure: (error as Error).message });
    process.exit(1);
  }
  // A fault in drawing the screen must not cost the agent its turn.
  process.on('uncaughtException', () => undefined);
  holder.begin();
}

void main(process.argv[2] ?? '');
