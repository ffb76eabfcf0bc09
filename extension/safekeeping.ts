import type { RecoveryState } from '../shared/snapshots';
import { homeFolderOf } from './agents';
import type { AgentSettings } from './agents/settings';
import type { History } from './history/port';
import { Archivist, type ExpiryNotices } from './recovery/archivist';
import type { RecorderParts } from './recovery/recorder';
import { Recovery } from './recovery/recovery';
import type { Revive } from './restore/survey';
import type { PastLaunches } from './sessions/pastLaunches';
import { type BrowserParts, SnapshotBrowser } from './snapshots/browser';
import { Seals } from './snapshots/seals';
import { Shelf } from './snapshots/shelf';
import type { ReportError } from './system/errors';
import { type Disposable, disposeTogether, Emitter, type Event, every } from './system/events';
import { Deferred } from './system/scheduling';
import type { ThisWindow } from './windows/thisWindow';

interface Parts extends Omit<RecorderParts, 'shelf' | 'seals'> {
  readonly storage: string;
  readonly sharedHome: string;
  readonly windowId: string;
  readonly window: ThisWindow;
  readonly history: History;
  readonly pastLaunches: PastLaunches;
  readonly settings: AgentSettings;
  readonly notices: ExpiryNotices;
  readonly reportError: ReportError;
}

export interface Safekeeping extends Disposable {
  readonly recovery: Recovery;
  /** All that it takes to list, plan and take snapshots. Planning with it changes nothing. */
  readonly snapshots: BrowserParts;
  readonly revive: Revive;
  readonly onDidChange: Event;
  readonly state: () => RecoveryState;
  readonly openSnapshots: (onChange: () => void) => SnapshotBrowser;
}

const RECORD_DELAY_MS = 500;
const COPY_DELAY_MS = 2000;
const EXPIRY_CHECK_MS = 60_000;

/** Wires up snapshots, recovery after a stop, and the kept copies of transcripts. */
export function createSafekeeping(parts: Parts): Safekeeping {
  const { sharedHome, userHome, store, window, discovery, otherWindows, reportError } = parts;
  const shelf = new Shelf(sharedHome, userHome);
  const seals = (): Promise<Seals> => Seals.open(sharedHome);
  const recovery = new Recovery({ ...parts, shelf, seals });
  const archivist = new Archivist(parts);
  const { copies } = archivist;

  const record = new Deferred(RECORD_DELAY_MS, () => void recovery.record().catch(reportError));
  const copy = new Deferred(COPY_DELAY_MS, () => void archivist.review().catch(reportError));
  copy.request();

  const changed = new Emitter();
  const planChanged = new Emitter();
  let known = { live: '', atRest: '' };
  const followSessions = (): void => {
    const live = discovery.all
      .map(({ id }) => id)
      .sort()
      .join();
    const resting = discovery.all.filter(({ activity }) => activity?.state !== 'working');
    const atRest = resting
      .map(({ id, updatedAt }) => id + String(updatedAt))
      .sort()
      .join();
    if (live !== known.live) planChanged.fire();
    if (atRest !== known.atRest) copy.request();
    known = { live, atRest };
  };

  const snapshots: BrowserParts = {
    ...{ ...parts, shelf, seals },
    revive: async (_, id) => (await copies.sizeOf(id)) !== undefined,
    kept: () => archivist.state.kept,
    onDidChange: planChanged.event,
  };
  return {
    ...disposeTogether(
      ...[window, discovery, otherWindows].map(({ onDidChange }) => onDidChange(() => record.request())),
      ...[recovery, archivist].map(({ onDidChange }) => onDidChange(() => changed.fire())),
      archivist.onDidChange(() => planChanged.fire()),
      discovery.onDidChange(followSessions),
      store.onDidChange(() => copy.request()),
      every(EXPIRY_CHECK_MS, () => copy.request()),
      { dispose: () => [record, copy].forEach((each) => each.cancel()) },
      recovery,
    ),
    recovery,
    snapshots,
    revive: (terminal, id) => copies.putBack(id, homeFolderOf(terminal, userHome)),
    onDidChange: changed.event,
    state: () => ({ recovery: recovery.state, expiries: archivist.state.expiries }),
    openSnapshots: (onChange) => new SnapshotBrowser(snapshots, onChange),
  };
}
