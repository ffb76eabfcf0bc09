import * as l10n from '@vscode/l10n';
import { withInvisiblesShown } from '../../../shared/invisibles';
import { CommandLine, type Workspace } from '../../../shared/model';
import { problemWith } from '../../system/json';
import type { Ui } from '../../system/ui';
import type { Tab } from '../../windows/tabs';
import type { Targets } from '../../workspaces/targets';
import type { Adopter } from '../adoption';

export interface CommandOffer {
  readonly command: string;
  /** The shell reported only the start of the line, so the user must complete it. */
  readonly isPartial: boolean;
  readonly terminal:
    | { readonly kind: 'saved'; readonly name: string }
    /** A terminal in no workspace. It must be added to one before its command is saved. */
    | { readonly kind: 'stray'; readonly activeWorkspace: Workspace | undefined };
}

interface Parts {
  readonly adopter: Adopter;
  readonly targets: Targets;
  readonly ui: Ui;
}

/** Asks whether a command that is not known to be harmless may be saved. */
export class CommandOffers {
  constructor(private readonly parts: Parts) {}

  offer(tab: Tab, offer: CommandOffer, save: (command: string) => Promise<void>): void {
    const { adopter, targets, ui } = this.parts;
    const { command, isPartial, terminal } = offer;
    const run = async (): Promise<void> => {
      const line = isPartial ? (await askWholeLine(command, ui))?.trim() : command;
      if (!line) return;
      if (terminal.kind === 'stray') {
        if (tab.closed) throw new Error(l10n.t('"{0}" has no running shell, so it was not added.', tab.name));
        const workspace = await targets.workspaceOrNew(terminal.activeWorkspace?.id);
        if (workspace) await adopter.adopt(tab, workspace);
      }
      await save(line);
    };
    const title = terminal.kind === 'stray' ? l10n.t('Add') : l10n.t('Remember');
    ui.notify('info', questionOf(offer), { title: isPartial ? `${title}…` : title, run });
  }
}

function questionOf({ command, isPartial, terminal }: CommandOffer): string {
  const shown = withInvisiblesShown(command) + (isPartial ? ' …' : '');
  if (terminal.kind === 'saved') {
    return l10n.t(
      'Remember "{0}" as the start command of "{1}"? It is saved as plain text.',
      shown,
      terminal.name,
    );
  }
  const name = terminal.activeWorkspace?.name;
  return name === undefined
    ? l10n.t('Add the terminal that runs "{0}" to a workspace? The command is saved as plain text.', shown)
    : l10n.t('Add the terminal that runs "{0}" to "{1}"? The command is saved as plain text.', shown, name);
}

function askWholeLine(start: string, ui: Ui): Promise<string | undefined> {
  return ui.input({
    title: l10n.t('Start command'),
    prompt: l10n.t('The shell may have reported only how the line begins. Add the rest, if there is any.'),
    value: start,
    appends: true,
    problemOf: (text) => problemWith(CommandLine, text),
  });
}
