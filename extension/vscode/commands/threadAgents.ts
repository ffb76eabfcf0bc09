import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument } from '../../../shared/commands';
import { agents, homeFolderOf, PLUGIN_NAME, pluginHost } from '../../agents';
import type { InstalledAgents } from '../../launch/installed';
import { isSameFolder } from '../../system/paths';
import { locate } from '../../threads/locate';
import { copyPlugin, marketplaceFolderOf, type PluginSource } from '../../threads/plugin';
import type { WindowThreads } from '../../threads/windowThreads';
import { notify } from '../notify';
import { agentSettings, defaultHomeOf } from '../settings';
import { withoutIcons } from '../text';
import type { Handlers } from './register';
import type { ThreadTarget, ThreadTargets } from './threadTargets';

interface Parts {
  readonly threads: WindowThreads;
  readonly threadTargets: ThreadTargets;
  readonly installed: InstalledAgents;
  readonly pluginSource: PluginSource;
}

const DEFAULT_ROUNDS = 2;

/** The commands that put Claude to work on a thread. */
export function threadAgentCommands({
  threads,
  threadTargets,
  installed,
  pluginSource,
}: Parts): Handlers<'resumeThread' | 'startDebate' | 'installClaudePlugin'> {
  const homeFolder = (): string =>
    homeFolderOf({ agent: 'claude', home: defaultHomeOf('claude') }, homedir());

  /** From any other folder, the same name could be a different thread. */
  async function leadsTo({ folder }: ThreadTarget, cwd: string): Promise<boolean> {
    return (await locate(cwd, threads.memory).catch(() => undefined))?.folder.path === folder.path;
  }

  async function folderFor(target: ThreadTarget, typed: string | undefined): Promise<string | undefined> {
    const title = l10n.t('Folder to work in');
    if (typed !== undefined) {
      const cwd = await threadTargets.anyFolder(typed, title);
      if (cwd !== undefined && (await leadsTo(target, cwd))) return cwd;
      throw new Error(l10n.t('{0} does not use the threads of {1}.', typed, target.folder.workspace));
    }
    const folders: string[] = [];
    for (const cwd of threads.folders.all()) if (await leadsTo(target, cwd)) folders.push(cwd);
    const { workspace } = target.folder;
    if (!(await Promise.all(folders.map((cwd) => isSameFolder(cwd, workspace)))).includes(true))
      folders.push(workspace);
    if (folders.length === 1) return folders[0];
    const items = folders.map((cwd) => ({ cwd, label: withoutIcons(cwd) }));
    return (await vscode.window.showQuickPick(items, { title }))?.cwd;
  }

  async function start(
    { thread, workspace, cwd: typed }: CommandArgument<'resumeThread'>,
    title: string,
    wording: (name: string) => { readonly name: string; readonly prompt: string },
  ): Promise<void> {
    const target = await threadTargets.thread(thread, title);
    const cwd = target && (await folderFor(target, typed));
    if (!target || cwd === undefined) return;
    if (!agentSettings.usesThreads('claude') && (await pluginHost.namesakes(homeFolder(), cwd)).length === 0)
      throw new Error(
        l10n.t('Claude needs the plugin for this. Turn on aiWorkspace.claude.threads, or install it.'),
      );
    const { name, prompt } = wording(target.name);
    await vscode.commands.executeCommand('aiWorkspace.newClaudeTerminal', {
      workspace,
      cwd,
      name,
      args: ['--', prompt],
    });
  }

  return {
    resumeThread: (argument) =>
      start(argument, l10n.t('Thread to resume'), (name) => ({
        name,
        prompt: `/${PLUGIN_NAME}:threads resume ${name}`,
      })),

    startDebate: ({ rounds = DEFAULT_ROUNDS, ...argument }) =>
      start(argument, l10n.t('Thread to debate'), (name) => ({
        name: l10n.t('{0} debate', name),
        prompt: `/${PLUGIN_NAME}:debate ${rounds} rounds on the thread ${name}`,
      })),

    async installClaudePlugin() {
      const executable = await installed.executableOf('claude');
      if (!executable)
        throw new Error(l10n.t('Claude is not installed. Run: {0}', agents.claude.installCommand));
      const marketplace = marketplaceFolderOf(pluginSource);
      const progress = {
        location: vscode.ProgressLocation.Notification,
        title: l10n.t('Installing the plugin'),
      };
      await vscode.window.withProgress(progress, async () => {
        await copyPlugin(pluginSource, marketplace);
        await pluginHost.install({ executable, homeFolder: homeFolder(), userHome: homedir() }, marketplace);
      });
      notify('info', l10n.t('Claude now has threads and debates wherever you start it.'));
    },
  };
}
