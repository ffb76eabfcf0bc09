// All of `Holders` that a window without a held agent never loads.
import * as l10n from '@vscode/l10n';
import type { ReportError } from '../system/errors';
import type { Processes } from '../system/processes';
import { HolderCommands } from './commands';
import { HolderControl } from './control';
import { obstacleIn } from './obstacle';
import type { Holders } from './port';
import { HolderRecords } from './records';

export interface HolderParts {
  readonly dataFolder: string;
  readonly bundleFolder: string;
  readonly platform: NodeJS.Platform;
  readonly processes: Processes;
  readonly reportError: ReportError;
}

export interface Services extends Omit<Holders, 'read' | 'heldElsewhere' | 'watch'> {
  heldElsewhere(ids: readonly string[]): Promise<string[]>;
  read(ids: readonly string[]): ReturnType<Holders['read']>;
}

export function createServices(parts: HolderParts): Services {
  const { dataFolder, bundleFolder, processes, reportError } = parts;
  const records = new HolderRecords(dataFolder, processes, reportError);
  const control = new HolderControl(dataFolder, processes, records);
  const commands = new HolderCommands(dataFolder, bundleFolder);

  async function unlessHindered<Result>(work: () => Promise<Result>): Promise<Result> {
    const obstacle = await obstacleIn(parts);
    if (obstacle !== undefined) throw new Error(obstacle);
    return work();
  }

  return {
    obstacle: () => obstacleIn(parts),
    throughHolder: (command) => unlessHindered(() => commands.throughHolder(command)),
    start: (start) => unlessHindered(() => commands.start(start)),
    async attachCommand(id, options) {
      const record = await records.living(id);
      if (!record) throw new Error(l10n.t('That agent is no longer running.'));
      return commands.attach(record, options?.detachKey ?? false);
    },
    read: (ids) => records.read(ids),
    heldElsewhere: (ids) => records.heldElsewhere(ids),
    forget: (id) => records.forget(id),
    keep: (id, terms) => control.keep(id, terms),
    stop: (id) => control.stop(id),
    setBackgroundPeer: (command) => commands.setBackgroundPeer(command),
  };
}
