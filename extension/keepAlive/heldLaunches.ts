import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Holders } from '../holder/port';
import { copyBuild } from '../system/bundle/copy';
import { messageOf } from '../system/errors';
import type { Command } from '../system/shells';
import type { Ui } from '../system/ui';
import { type ChoiceParts, isToBeKept } from './choice';
import { backgroundPeerIn, lastingVariablesOf } from './peerCommand';

interface Parts extends ChoiceParts {
  readonly holders: Holders;
  readonly dataFolder: string;
  readonly bundleFolder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly ui: Pick<Ui, 'notify'>;
}

/** Puts a launch into a holder, where the user wants that and the machine allows it. */
export class HeldLaunches {
  readonly #told = new Set<string>();

  constructor(private readonly parts: Parts) {}

  /** For a tab's shell. Undefined for a plain launch. */
  async commandFor(terminalId: string, command: Command): Promise<Command | undefined> {
    const { holders, ui } = this.parts;
    if (!isToBeKept(terminalId, this.parts)) return undefined;
    try {
      await this.prepare();
      return await holders.throughHolder(command);
    } catch (error) {
      const reason = messageOf(error);
      if (!this.#told.has(reason))
        ui.notify('warning', l10n.t('Agents start as usual, and stop with the editor. {0}', reason));
      this.#told.add(reason);
      return undefined;
    }
  }

  /** Throws why no holder can run. From here on holders start this build's background peer. */
  async prepare(): Promise<void> {
    const { holders, dataFolder, bundleFolder, env } = this.parts;
    const obstacle = await holders.obstacle();
    if (obstacle !== undefined) throw new Error(obstacle);
    const build = await copyBuild(bundleFolder, join(dataFolder, 'bin'));
    await holders.setBackgroundPeer(backgroundPeerIn(build, lastingVariablesOf(env)));
  }

  /** An update may have taken away the runtime that holders start the peer with. */
  async renew(): Promise<void> {
    if ((await this.parts.holders.read()).living.length > 0) await this.prepare();
  }
}
