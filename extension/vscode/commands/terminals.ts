import type { ThisWindow } from '../../windows/thisWindow';
import type { Opener } from './opener';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly window: ThisWindow;
  readonly targets: Targets;
  readonly opener: Opener;
}

export function terminalCommands({
  window,
  targets,
  opener,
}: Parts): Handlers<'activateTerminal' | 'focusTerminal'> {
  return {
    async activateTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const ids = [found.terminal.id];
      window.get(found.terminal.id)?.tab?.focus();
      await opener.open(found.workspace, ids, (restorer) => restorer.relaunch(ids));
    },

    async focusTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const ids = [found.terminal.id];
      const open = window.get(found.terminal.id);
      if (open) open.tab?.focus();
      else await opener.open(found.workspace, ids, (restorer) => restorer.restore(ids));
    },
  };
}
