import { join } from 'node:path';
import { digestOf } from '../../system/digest';
import { isFile, writePrivate } from '../../system/files';

export interface StartCommand {
  readonly command: string;
  readonly folder: string;
}

/**
 * The commands that the user has agreed to run, each in one folder. They are kept apart from the
 * workspaces, so that an edited or imported workspace file cannot mark its own command as trusted.
 */
export class TrustedCommands {
  constructor(private readonly dataFolder: string) {}

  has(start: StartCommand): Promise<boolean> {
    return isFile(this.#pathOf(start));
  }

  add(start: StartCommand): Promise<void> {
    return writePrivate(this.#pathOf(start), '');
  }

  #pathOf({ command, folder }: StartCommand): string {
    return join(this.dataFolder, 'trusted', digestOf(JSON.stringify([command, folder]), 64));
  }
}
