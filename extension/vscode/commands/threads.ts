import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { OneLine } from '../../../shared/threads';
import { messageOf } from '../../system/errors';
import { pathIdOf } from '../../view/threadsView';
import { ThreadFolder } from '../../threads/folder';
import { createThread, linkParent, linkRelated } from '../../threads/linking';
import { newThreadName } from '../../threads/names';
import { park, pop } from '../../threads/parking';
import { initWorkspace } from '../../threads/setUp';
import { readThread } from '../../threads/thread';
import type { WindowThreads } from '../../threads/windowThreads';
import { notify } from '../notify';
import { withoutIcons, withoutLinks } from '../text';
import type { Handlers } from './register';
import type { ThreadTarget, ThreadTargets } from './threadTargets';

interface Parts {
  readonly threads: WindowThreads;
  readonly threadTargets: ThreadTargets;
}

type Names =
  | 'createThread'
  | 'createChildThread'
  | 'linkParentThread'
  | 'linkRelatedThread'
  | 'parkTopic'
  | 'popTopic'
  | 'openThread'
  | 'openThreadFile'
  | 'setThreadsFolder'
  | 'initThreads';

export function threadCommands({ threads, threadTargets: targets }: Parts): Handlers<Names> {
  async function create(folder: ThreadFolder, typed: string | undefined, parent?: string): Promise<void> {
    const name = typed ?? (await askName());
    if (name === undefined) return;
    const created = await createThread(folder, { name, parent }, new Date());
    if (typed === undefined) await open({ folder, name: created });
  }

  async function link(
    thread: string | undefined,
    other: string | undefined,
    title: string,
    join: typeof linkParent,
  ): Promise<void> {
    const target = await targets.thread(thread, l10n.t('Thread to link'));
    if (!target) return;
    const { folder, name } = target;
    const second = other ?? (await targets.pick([folder], title, (each) => each.name !== name))?.name;
    if (second !== undefined) await join(folder, name, await folder.find(second));
  }

  async function threadOfSession(session: string): Promise<ThreadTarget> {
    const engagement = await threads.memory.engagementOf(session);
    if (!engagement) throw new Error(l10n.t('That conversation has no thread.'));
    const folder = new ThreadFolder(engagement.workspace);
    return { folder, name: await folder.find(engagement.thread) };
  }

  return {
    async createThread({ name, folder: id }) {
      const folder = await targets.folder(id);
      if (folder) await create(folder, name);
    },
    async createChildThread({ thread, name }) {
      const parent = await targets.thread(thread, l10n.t('Parent of the new thread'));
      if (parent) await create(parent.folder, name, parent.name);
    },
    linkParentThread: ({ thread, parent }) => link(thread, parent, l10n.t('Its parent'), linkParent),
    linkRelatedThread: ({ thread, related }) => link(thread, related, l10n.t('Related thread'), linkRelated),

    async parkTopic({ thread, topic }) {
      const target = await targets.thread(thread, l10n.t('Thread to park a topic in'));
      if (!target) return;
      const text =
        topic ?? (await vscode.window.showInputBox({ title: l10n.t('Topic to park in {0}', target.name) }));
      if (text?.trim()) await park(target.folder, target.name, OneLine.parse(text), new Date());
    },
    async popTopic({ thread, topic }) {
      const target = await targets.thread(thread, l10n.t('Thread to take a parked topic from'));
      if (!target) return;
      const parked = await pop(target.folder, target.name, topic);
      notify(
        'info',
        parked
          ? l10n.t('Now the next step of {0}: {1}', target.name, parked.topic)
          : l10n.t('Nothing is parked in {0}.', target.name),
      );
    },

    async openThread({ thread, session }) {
      const target = await (session
        ? threadOfSession(session)
        : targets.thread(thread, l10n.t('Thread to open')));
      if (target) await open(target);
    },
    async openThreadFile({ thread, entry }) {
      const target = await targets.thread(thread, l10n.t('Thread to open a file of'));
      const file = target && (await fileOf(target, entry));
      if (target && file) await open(target, file);
    },

    async setThreadsFolder({ path }) {
      const workspace = await targets.chooseDefault(path);
      if (workspace)
        notify('info', l10n.t('Folders without threads of their own now use those of {0}.', workspace));
    },
    async initThreads({ path }) {
      const own = threads.folders.all();
      const folder = await targets.anyFolder(
        path ?? (own.length === 1 ? own[0] : undefined),
        l10n.t('Folder to set up for threads'),
      );
      if (folder === undefined) return;
      const { created } = await initWorkspace(folder);
      notify(
        'info',
        created.length > 0
          ? l10n.t('Created {0} in {1}.', created.join(', '), folder)
          : l10n.t('{0} is set up already.', folder),
      );
    },
  };
}

function askName(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: l10n.t('New thread'),
    placeHolder: 'api-redesign',
    validateInput(typed) {
      try {
        newThreadName(typed);
        return undefined;
      } catch (error) {
        return typed.trim() === '' ? l10n.t('Type a name.') : withoutLinks(messageOf(error));
      }
    },
  });
}

/** `reference` is an entry's id, or its path in the thread. */
async function fileOf(
  { folder, name }: ThreadTarget,
  reference: string | undefined,
): Promise<string | undefined> {
  const { entries } = await readThread(folder, name);
  if (reference !== undefined) {
    const entry = entries.find(({ path }) => [path, pathIdOf(path)].includes(reference));
    if (!entry) throw new Error(l10n.t('That file is no longer in "{0}".', name));
    return entry.path;
  }
  if (entries.length === 0) return folder.readmeOf(name);
  const items = entries.map(({ path, title }) => ({
    path,
    label: withoutIcons(title),
    description: withoutIcons(path),
  }));
  return (await vscode.window.showQuickPick(items.reverse(), { title: name, matchOnDescription: true }))
    ?.path;
}

async function open({ folder, name }: ThreadTarget, file?: string): Promise<void> {
  const path = await folder.pathOf(name, file ?? (await folder.readmeOf(name)));
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path));
}
