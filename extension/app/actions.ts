import { delimiter, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { action, type Actions } from '../system/action';
import { installCommandLine, type Installing, launchersFolderOf } from '../system/commandLine';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import { nothing } from '../workspaces/arguments';

interface Parts {
  readonly installing: Installing;
  readonly env: NodeJS.ProcessEnv;
  readonly editor: Editor;
  readonly ui: Ui;
}

/** The actions that belong to no feature. */
export function appActions({ installing, env, editor, ui }: Parts): Actions {
  return {
    openDashboard: action({
      title: 'Open Dashboard',
      keys: { chord: 'd' },
      argument: nothing,
      run: () => ui.open({ sidebar: true }),
    }),

    searchSessions: action({
      title: 'Search Sessions',
      keys: { chord: 'f' },
      argument: nothing,
      run: () => ui.open({ sidebar: true, part: 'search' }),
    }),

    openDashboardInEditor: action({
      title: 'Open Dashboard in Editor',
      icon: 'link-external',
      menus: [{ on: 'dashboard', group: 'navigation@2' }],
      argument: nothing,
      run: () => ui.open({ page: 'dashboard' }),
    }),

    showUsage: action({
      title: 'Show Usage',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'dashboard', group: '4_usage' }],
      argument: nothing,
      run: () => ui.open({ page: 'dashboard', part: 'usage' }),
    }),

    installCommandLine: action({
      title: "Install 'ai-workspace' Command",
      argument: nothing,
      async run() {
        const command = await installCommandLine(installing);
        const folder = dirname(command);
        if (!(env.PATH ?? '').split(delimiter).includes(folder)) {
          editor.addToTerminalPath(folder);
          ui.notify(
            'warning',
            l10n.t(
              "Installed {0}. The editor's new terminals will find it. For others, add {1} to your PATH.",
              command,
              folder,
            ),
          );
        } else ui.notify('info', l10n.t('Installed {0}.', command));
        if (installing.platform === 'win32')
          await ui.open({ inFileManager: join(launchersFolderOf(installing), 'Restore.cmd') });
      },
    }),
  };
}
