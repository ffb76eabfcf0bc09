import type { RecoveryState } from '../shared/snapshots';
import { homeFolderOf } from './agents';
import type { AgentSettings } from './agents/settings';
import type { History } from './history/port';
import { Archivist, type ExpiryNotices } from './recovery/archivist';
import { cleanUp } from './recovery/cleanUp';
import { Keepers } from './recovery/keepers';
import type { KeptHistory } from './recovery/keptHistory';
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
  readonly keptHistory: KeptHistory;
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
/** Long enough for a window that has just started to know what is live. */
const CLEAN_UP_DELAY_MS = 15_000;
const CLEAN_UP_EVERY_MS = 180_000;

/** Wires up snapshots, recovery after a stop, and the kept copies of transcripts. */
export function createSafekeeping(parts: Parts): Safekeeping {
  const { storage, sharedHome, userHome, store, window, discovery, otherWindows, keptHistory, reportError } =
    parts;
  const shelf = new Shelf(sharedHome, userHome);
  const seals = (): Promise<Seals> => Seals.open(sharedHome);
  const recovery = new Recovery({ ...parts, shelf, seals });
  const archivist = new Archivist(parts);
  const keepers = new Keepers(sharedHome, storage);
  keepers.enlist(storage).catch(reportError);

  const record = new Deferred(RECORD_DELAY_MS, () => void recovery.record().catch(reportError));
  const copy = new Deferred(COPY_DELAY_MS, () => void archivist.review().catch(reportError));
  copy.request();
  const cleanUpNow = async (): Promise<void> => {
    await keepers.enlist(storage);
    await cleanUp({ storage, sharedHome, shelf }, [store.workspaces, await recovery.recorder.liveSessions()]);
  };
  const clean = new Deferred(CLEAN_UP_DELAY_MS, () => void cleanUpNow().catch(reportError));
  clean.request();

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
    revive: async (_, id) => (await keepers.copiesWith(id)) !== undefined,
    kept: () => archivist.state.kept,
    onDidChange: planChanged.event,
  };
  return {
    ...disposeTogether(
      ...[window, discovery, otherWindows].map(({ onDidChange }) => onDidChange(() => record.request())),
      ...[recovery, archivist].map(({ onDidChange }) => onDidChange(() => changed.fire())),
      archivist.onDidChange(() => planChanged.fire()),
      discovery.onDidChange(followSessions),
      ...[store, keptHistory].map(({ onDidChange }) => onDidChange(() => copy.request())),
      every(EXPIRY_CHECK_MS, () => copy.request()),
      every(CLEAN_UP_EVERY_MS, () => clean.request()),
      { dispose: () => [record, copy, clean].forEach((each) => each.cancel()) },
      recovery,
    ),
    recovery,
    snapshots,
    revive: (terminal, id) => keptHistory.putBack(id, homeFolderOf(terminal, userHome)),
    onDidChange: changed.event,
    state: () => ({ recovery: recovery.state, expiries: archivist.state.expiries }),
    openSnapshots: (onChange) => new SnapshotBrowser(snapshots, onChange),
  };
}
