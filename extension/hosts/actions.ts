import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { action, type Actions } from '../system/action';
import { parseOrThrow, problemWith } from '../system/json';
import type { PickItem, Ui } from '../system/ui';
import { nothing } from '../workspaces/arguments';
import { copyCommandTo } from './copy';
import type { Host } from './host';
import type { Hosts } from './hosts';
import { distributionOf, HostName } from './names';
import { hostsOnOffer } from './offers';
import type { Caller } from './transport';

interface Parts extends Caller {
  readonly hosts: Hosts;
  readonly bundleFolder: string;
  readonly ui: Ui;
}

type Choice = PickItem & { readonly run: () => Promise<unknown> };

const onHost = z.strictObject({ host: HostName });

export function hostActions(parts: Parts): Actions {
  const { hosts, ui } = parts;

  async function connect(host: Host): Promise<void> {
    await ui.progress(l10n.t('Connecting to {0}', host.name), () => host.retry(), 'toast');
  }

  function tellHowItStands(host: Host): void {
    if (host.connection)
      ui.notify('info', l10n.t('{0} is connected. Its agents are in Sessions.', host.name));
    else ui.notify('warning', host.obstacle);
  }

  async function add(typed: string): Promise<void> {
    const host = await hosts.named(await hosts.list.add(parseOrThrow(HostName, typed)));
    await connect(host);
    if (!host.trouble?.takesCopy || !(await copyTo(host))) tellHowItStands(host);
  }

  /** False if the user has said no. */
  async function copyTo(host: Host): Promise<boolean> {
    const question = l10n.t('Copy the ai-workspace command to {0}?', host.name);
    const where = l10n.t('It goes into ~/.local/bin and ~/.ai-workspace there, and runs on its Node.');
    const detail = [host.trouble?.problem, where].filter(Boolean).join(' ');
    if (!(await ui.confirm(question, detail, l10n.t('Copy')))) return false;
    const isCopied = await ui.stoppable(async (signal, say) => {
      say(l10n.t('Copying the command to {0}', host.name));
      await copyCommandTo(host.name, parts, signal);
      return !signal.aborted;
    });
    if (!isCopied) return true;
    await ui.progress(l10n.t('Connecting to {0}', host.name), () => host.restart(), 'toast');
    if (host.connection) await hosts.list.noteReached(host.name);
    tellHowItStands(host);
    return true;
  }

  async function remove(name: string): Promise<void> {
    await hosts.list.remove(name);
    await hosts.refresh();
    ui.status(l10n.t('Removed {0}. Its agents run on.', name));
  }

  async function askName(): Promise<void> {
    const typed = await ui.input({
      title: l10n.t('Add a host'),
      prompt: l10n.t('What you would give to ssh, such as me@build.example.com'),
      problemOf: (text) => problemWith(HostName, text),
    });
    if (typed !== undefined) await add(typed);
  }

  async function manage(host: Host): Promise<void> {
    const reconnect = (): Promise<void> => connect(host).then(() => tellHowItStands(host));
    const choices: Choice[] = [
      ...(host.connection ? [] : [{ icon: 'refresh', label: l10n.t('Retry'), run: reconnect }]),
      { icon: 'cloud-upload', label: l10n.t('Copy Command There…'), run: () => copyTo(host) },
      { icon: 'trash', label: l10n.t('Remove'), run: () => remove(host.name) },
    ];
    await (await ui.pick(choices, { title: host.name }))?.run();
  }

  async function choices(): Promise<Choice[]> {
    const names = await hosts.list.read();
    const added = await Promise.all(names.map((name) => hosts.named(name)));
    const group = l10n.t('add a host');
    return [
      ...added.map((host) => ({
        group: l10n.t('your hosts'),
        icon: host.connection ? 'remote' : 'warning',
        label: host.name,
        description: host.connection && l10n.t('connected · version {0}', host.connection.greeting.version),
        detail: host.connection ? undefined : host.obstacle,
        run: () => manage(host),
      })),
      ...(await hostsOnOffer(parts, names)).map((name) => ({
        group,
        icon: 'add',
        label: name,
        description: distributionOf(name) === undefined ? l10n.t('from your ssh config') : undefined,
        run: () => add(name),
      })),
      { group, icon: 'edit', label: l10n.t('Name one…'), run: askName },
    ];
  }

  return {
    manageHosts: action({
      title: 'Hosts…',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'dashboard', group: '4_usage@2' }],
      argument: nothing,
      async run() {
        const placeholder = l10n.t('See the agents of other machines here, through your own ssh');
        await (await ui.pick(choices(), { title: l10n.t('Hosts'), placeholder }))?.run();
      },
    }),

    retryHost: action({
      title: 'Retry Host',
      inPalette: false,
      argument: onHost,
      run: async ({ host }) => (await hosts.named(host)).retry(),
    }),

    copyToHost: action({
      title: 'Copy Command to Host…',
      inPalette: false,
      argument: onHost,
      async run({ host }) {
        await copyTo(await hosts.named(host));
      },
    }),
  };
}
