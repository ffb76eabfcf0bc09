import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../../shared/model';
import type { AccountQuota, QuotaState } from '../../../shared/quota';
import {
  findTerminalAgent,
  type Home,
  homeFolderOf,
  keyOfHome,
  labelOfAgent,
  type Meter,
  type MeterReader,
} from '../../agents';
import type { AgentSettings } from '../../agents/settings';
import { messageOf, type ReportError } from '../../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../../system/events';
import { coalesce, Throttle } from '../../system/scheduling';
import { PathWatcher } from '../../system/watch';
import { savedSessionIdOf } from '../../workspaces/lookup';
import type { Homes } from '../homes';
import type { LiveSessions } from '../liveSessions';
import type { Session } from '../session';
import { openMeter } from './readQuotas';
import { reserveReason, windowsDrawnOn } from './reserve';
import { accountsOf, endOf, windowsIn } from './windows';

interface Parts {
  readonly dataFolder: string;
  readonly userHome: string;
  readonly homes: Pick<Homes, 'all'>;
  readonly liveSessions: Pick<LiveSessions, 'all' | 'onDidChange'>;
  readonly settings: Pick<AgentSettings, 'onDidChange' | 'quotaAlertPercent' | 'quotaReservePercent'>;
  readonly reportError: ReportError;
}

interface Followed {
  readonly home: Home;
  readonly reader: MeterReader | undefined;
  readonly meter: Meter;
  readonly problem?: string;
}

/** Well within the time that an agent must have rested before it is sent a task. */
const READ_AFTER_MS = 300;
/** A timer stands still while the machine sleeps, and overflows after 24 days. */
const LONGEST_WAIT_MS = 60_000;

/** Keeps every account's quota up to date. */
export class Quotas implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  readonly #soon = new Throttle(READ_AFTER_MS, () => void this.#readAll());
  readonly #watcher: PathWatcher;
  readonly #subscriptions: Disposable;
  /** By the key of its home. */
  #followed: ReadonlyMap<string, Followed> = new Map();
  #accounts: readonly AccountQuota[] = [];
  /** Kept here, since every terminal asks at every change and the editor reads a setting slowly. */
  #reservePercent: number;
  #told: unknown;
  #atReset: NodeJS.Timeout | undefined;
  /** Whether a watched folder may have changed. */
  #isStale = true;
  #disposed = false;

  constructor(private readonly parts: Parts) {
    const soon = (): void => this.#soon.request();
    this.#reservePercent = parts.settings.quotaReservePercent();
    this.#watcher = new PathWatcher(
      () => {
        this.#isStale = true;
        soon();
      },
      parts.reportError,
      0,
    );
    this.#subscriptions = disposeTogether(
      parts.liveSessions.onDidChange(soon),
      parts.settings.onDidChange(() => {
        this.#reservePercent = parts.settings.quotaReservePercent();
        this.#review();
      }),
      this.#watcher,
    );
    soon();
  }

  get accounts(): readonly AccountQuota[] {
    return this.#accounts;
  }

  get state(): QuotaState {
    return { quotas: this.#accounts, quotaMark: this.parts.settings.quotaAlertPercent() || 100 };
  }

  contextWindowOf({ id, home }: Session): number | undefined {
    return this.#followed.get(keyOfHome(home))?.meter.contextWindows?.get(id);
  }

  /** Why tasks for this agent are held, if they are. A sleeper has only its terminal. */
  reserveOf(session: Session | undefined, terminal: SavedTerminal | undefined): string | undefined {
    const { userHome } = this.parts;
    const saved = terminal?.kind === 'agent' ? terminal : undefined;
    const agent = findTerminalAgent(session?.home.agent ?? saved?.agent);
    const percent = agent?.quota ? this.#reservePercent : 0;
    if (!agent || percent === 0) return undefined;
    // Or a reload would let the held tasks through.
    if (this.#followed.size === 0) return l10n.t('The quota is being read.');
    const folder = session?.home.folder ?? homeFolderOf({ agent: agent.id, home: saved?.home }, userHome);
    const home = { agent: agent.id, folder };
    const { readings = [] } = this.#followed.get(keyOfHome(home))?.meter ?? {};
    const account = this.#accounts.find((each) => each.agent === agent.id && each.configFolder === folder);
    const now = Date.now();
    const { label } = account ?? labelOfAgent(agent.id);
    const savedId = savedSessionIdOf(saved);
    // A sleeper has had no response since it was loaded.
    const spender = session ?? (savedId === undefined ? undefined : { id: savedId, loadedAt: Infinity });
    return reserveReason(label, windowsDrawnOn(readings, spender, now, this.#liveIn(home)), percent, now);
  }

  /** Never rejects: an account that cannot be read keeps its last readings. */
  refresh(): Promise<void> {
    this.#isStale = true;
    return this.#readAll();
  }

  readonly #readAll = coalesce(async () => {
    const [homes, isStale] = [this.parts.homes.all(), this.#isStale];
    // A new folder can change before its watch begins.
    this.#isStale = homes.some((home) => !this.#followed.has(keyOfHome(home)));
    const followed = await Promise.all(homes.map((home) => this.#read(home, isStale)));
    this.#followed = new Map(followed.map((each) => [keyOfHome(each.home), each]));
    this.#watcher.watchOnly(followed.flatMap(({ reader }) => reader?.watch ?? []));
    this.#review();
  });

  dispose(): void {
    this.#disposed = true;
    this.#soon.cancel();
    clearTimeout(this.#atReset);
    this.#subscriptions.dispose();
  }

  #liveIn(home: Home): Session[] {
    return this.parts.liveSessions.all.filter((session) => keyOfHome(session.home) === keyOfHome(home));
  }

  async #read(home: Home, isStale: boolean): Promise<Followed> {
    const { dataFolder, reportError } = this.parts;
    const known = this.#followed.get(keyOfHome(home));
    if (known?.reader?.watch !== undefined && known.problem === undefined && !isStale) return known;
    let reader = known?.reader;
    try {
      reader ??= await openMeter(home, dataFolder);
      const meter = await reader?.read(this.#liveIn(home).flatMap(({ file }) => file ?? []));
      return { home, reader, meter: meter ?? { readings: [] } };
    } catch (error) {
      if (messageOf(error) !== known?.problem) reportError(error);
      return { home, reader, meter: known?.meter ?? { readings: [] }, problem: messageOf(error) };
    }
  }

  #review(): void {
    if (this.#disposed) return;
    const [followed, now] = [[...this.#followed.values()], Date.now()];
    this.#accounts = accountsOf(
      followed.map(({ home, meter }) => ({
        home,
        windows: windowsIn(meter.readings, now, this.#liveIn(home)),
      })),
    );
    // Of every reading, since a session may draw on a window that its account does not show.
    const ends = followed.flatMap(({ meter }) =>
      meter.readings.flatMap((reading) => windowsIn([reading], now).map(endOf)),
    );
    clearTimeout(this.#atReset);
    if (ends.length > 0)
      this.#atReset = setTimeout(() => this.#review(), Math.min(LONGEST_WAIT_MS, Math.min(...ends) - now));

    const told = [this.state, this.#reservePercent, ends, followed.map(({ meter }) => meter)];
    if (isDeepStrictEqual(told, this.#told)) return;
    this.#told = told;
    this.#changed.fire();
  }
}
