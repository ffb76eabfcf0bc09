import { isAbsolute, join, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import { agentOf, agents, type Home, keyOfHome } from '../agents';
import { messageOf } from '../system/errors';
import { isFolder } from '../system/files';
import { expandHome, realFolder, unquote } from '../system/paths';
import { shortNames } from '../system/shortNames';

interface Whereabouts {
  readonly userHome: string;
  readonly env: NodeJS.ProcessEnv;
  /** As the user typed them. What each holds tells whose it is. */
  readonly further: readonly string[];
}

export interface FoundHomes {
  readonly homes: readonly Home[];
  readonly problems: readonly string[];
}

/** The config folders that a window reads: the usual ones, those of the settings, and those that terminals use. */
export class Homes {
  #configured: FoundHomes = { homes: [], problems: [] };
  /** Those that exist, of the agents that have several. */
  #accounts: readonly Home[] = [];
  readonly #inUse = new Map<string, Home>();

  constructor(private readonly whereabouts: () => Whereabouts) {}

  readonly all = (): Home[] => {
    const configured = this.#configured.homes.map((home) => [keyOfHome(home), home] as const);
    return [...new Map([...configured, ...this.#inUse]).values()];
  };

  get problems(): readonly string[] {
    return this.#configured.problems;
  }

  /** A folder that a terminal or a shell has used stays for good. */
  add(home: Home): void {
    this.#inUse.set(keyOfHome(home), home);
  }

  /** It is read even while no terminal uses it. */
  isConfigured(home: Home): boolean {
    return this.#configured.homes.some((each) => keyOfHome(each) === keyOfHome(home));
  }

  async refresh(): Promise<void> {
    this.#configured = await findHomes(this.whereabouts());
    const all = this.all();
    const accounts: Home[] = [];
    for (const home of all) {
      const isOneOfSeveral = all.some((other) => other !== home && other.agent === home.agent);
      if (
        isOneOfSeveral &&
        (await agentOf(home.agent)
          .isHome(home.folder)
          .catch(() => false))
      )
        accounts.push(home);
    }
    this.#accounts = await withoutAliases(accounts);
  }

  /** The agent's other config folders, as of the last refresh. */
  accountsBeside({ agent, folder }: Home): Home[] {
    const accounts = this.#accounts.filter((each) => each.agent === agent);
    return accounts.length > 1 ? accounts.filter((each) => each.folder !== folder) : [];
  }

  /** Undefined for an agent's only account. */
  nameOf(home: Home): string | undefined {
    const others = this.accountsBeside(home).map(({ folder }) => folder);
    return others.length > 0 ? shortNames([home.folder, ...others]).get(home.folder) : undefined;
  }
}

/** The default folders count even while they are missing, since an agent may create its own at any time. */
export async function findHomes({ userHome, env, further }: Whereabouts): Promise<FoundHomes> {
  const homes: Home[] = [];
  const problems: string[] = [];
  for (const { id, defaultHomeName, homeVariable } of agents) {
    homes.push({ agent: id, folder: join(userHome, defaultHomeName) });
    const folder = homeVariable && env[homeVariable];
    if (folder) homes.push({ agent: id, folder: resolve(expandHome(folder, userHome)) });
  }
  for (const typed of further.map(unquote).filter(Boolean)) {
    try {
      homes.push(...(await homesIn(expandHome(typed, userHome))));
    } catch (error) {
      problems.push(l10n.t('The config folder {0} is not read: {1}', typed, messageOf(error)));
    }
  }
  return { homes: await withoutAliases(homes), problems };
}

async function homesIn(path: string): Promise<Home[]> {
  if (!isAbsolute(path)) throw new Error(l10n.t('Give its full path.'));
  const folder = resolve(path);
  if (!(await isFolder(folder))) throw new Error(l10n.t('There is no such folder.'));
  const homes: Home[] = [];
  for (const source of agents) {
    if (await source.isHome(folder)) homes.push({ agent: source.id, folder });
  }
  if (homes.length === 0)
    throw new Error(
      l10n.t('It holds no sessions of these agents: {0}.', agents.map(({ label }) => label).join(', ')),
    );
  return homes;
}

/** A folder that is reached by two paths keeps the first. */
async function withoutAliases(homes: readonly Home[]): Promise<Home[]> {
  const distinct = new Map<string, Home>();
  for (const home of homes) {
    const key = keyOfHome({ ...home, folder: await realFolder(home.folder).catch(() => home.folder) });
    if (!distinct.has(key)) distinct.set(key, home);
  }
  return [...distinct.values()];
}
