import { idOnHost } from '../../shared/hosts';
import type { Ui } from '../system/ui';
import type { Tab, Tabs } from '../windows/tabs';
import type { Hosts } from './hosts';
import { authorityOf } from './names';
import type { Caller } from './transport';

interface Parts extends Caller {
  readonly hosts: Pick<Hosts, 'placeOf' | 'find'>;
  readonly ui: Pick<Ui, 'open'>;
  readonly tabs: Pick<Tabs, 'open'>;
}

/** The way to an agent on a host: a terminal here if that keeps it alive, and else a remote window. */
export class HostTabs {
  /** By the id of its terminal there, with the host. */
  readonly #tabs = new Map<string, Tab>();

  constructor(private readonly parts: Parts) {}

  /** `id` is that of a host's session. */
  tabOf(id: string): Tab | undefined {
    const { host, id: own } = this.parts.hosts.placeOf(id) ?? {};
    const { sessions = [], needs = [] } = host?.agents ?? {};
    const terminal = [...sessions, ...needs].find((each) => each.id === own)?.menu.target.terminal;
    return host && terminal !== undefined ? this.#open(idOnHost(terminal, host.name)) : undefined;
  }

  async goTo(id: string): Promise<void> {
    const { host, agent, title } = this.parts.hosts.find(id);
    const tab = this.tabOf(id);
    tab?.focus();
    if (tab) return;
    const { held, folder } = await host.connected().ask('locate', { agent });
    await (held === undefined
      ? this.parts.ui.open({ remote: authorityOf(host.name), folder })
      : this.attach(host.name, held, title));
  }

  async attach(host: string, terminal: string, title: string): Promise<void> {
    const [{ transportTo }, { ourCommand }] = await Promise.all([
      import('./transport'),
      import('./transport/scripts'),
    ]);
    const program = await transportTo(host, this.parts).programFor(
      ourCommand('attach', terminal),
      'terminal',
    );
    const { tabs, userHome } = this.parts;
    const key = idOnHost(terminal, host);
    const open = this.#open(key);
    open?.focus();
    if (!open)
      this.#tabs.set(key, tabs.open({ name: `${title} · ${host}`, cwd: userHome, env: {}, program }));
  }

  #open(key: string): Tab | undefined {
    if (this.#tabs.get(key)?.closed) this.#tabs.delete(key);
    return this.#tabs.get(key);
  }
}
