import type { RecoveryState } from '../shared/snapshots';
import { homeFolderOf } from './agents';
import type { AgentSettings } from './agents/settings';
import type { History } from './history/port';
import { TranscriptBackup, type ExpiryNotices } from './history/kept/backup';
import { cleanUp } from './snapshots/recovery/cleanUp';
import { EditorStorages } from './history/kept/editorStorages';
import type { KeptHistory } from './history/kept/keptHistory';
import type { RecorderParts } from './snapshots/recovery/recorder';
import { Recovery } from './snapshots/recovery/recovery';
import type { RestoreTranscript } from './launch/restoreFacts';
import type { PastLaunches } from './sessions/pastLaunches';
import { type BrowserParts, SnapshotBrowser } from './snapshots/browser';
import { FlagSigner } from './snapshots/flagSigner';
import { SnapshotStore } from './snapshots/store';
import type { ReportError } from './system/errors';
import { type Disposable, disposeTogether, Emitter, type Event, every } from './system/events';
import { Throttle } from './system/scheduling';
import type { ThisWindow } from './windows/thisWindow';

interface Parts extends Omit<RecorderParts, 'snapshotStore' | 'flagSigner'> {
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
  readonly restoreTranscript: RestoreTranscript;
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
  const {
    storage,
    sharedHome,
    userHome,
    store,
    window,
    liveSessions,
    otherWindows,
    keptHistory,
    reportError,
  } = parts;
  const snapshotStore = new SnapshotStore(sharedHome, userHome);
  const flagSigner = (): Promise<FlagSigner> => FlagSigner.open(sharedHome);
  const recovery = new Recovery({ ...parts, snapshotStore, flagSigner });
  const backup = new TranscriptBackup(parts);
  const editorStorages = new EditorStorages(sharedHome, storage);
  editorStorages.register(storage).catch(reportError);

  const record = new Throttle(RECORD_DELAY_MS, () => void recovery.record().catch(reportError));
  const copy = new Throttle(COPY_DELAY_MS, () => void backup.review().catch(reportError));
  copy.request();
  const cleanUpNow = async (): Promise<void> => {
    await editorStorages.register(storage);
    await cleanUp({ storage, sharedHome, snapshotStore }, [
      store.workspaces,
      await recovery.recorder.liveSessions(),
    ]);
  };
  const clean = new Throttle(CLEAN_UP_DELAY_MS, () => void cleanUpNow().catch(reportError));
  clean.request();

  const changed = new Emitter();
  const planChanged = new Emitter();
  let known = { live: '', atRest: '' };
  const followSessions = (): void => {
    const live = liveSessions.all
      .map(({ id }) => id)
      .sort()
      .join();
    const resting = liveSessions.all.filter(({ activity }) => activity?.state !== 'working');
    const atRest = resting
      .map(({ id, updatedAt }) => id + String(updatedAt))
      .sort()
      .join();
    if (live !== known.live) planChanged.fire();
    if (atRest !== known.atRest) copy.request();
    known = { live, atRest };
  };

  const snapshots: BrowserParts = {
    ...{ ...parts, snapshotStore, flagSigner },
    restoreTranscript: async (_, id) => (await editorStorages.copiesWith(id)) !== undefined,
    kept: () => backup.state.kept,
    onDidChange: planChanged.event,
  };
  return {
    ...disposeTogether(
      ...[window, liveSessions, otherWindows].map(({ onDidChange }) => onDidChange(() => record.request())),
      ...[recovery, backup].map(({ onDidChange }) => onDidChange(() => changed.fire())),
      backup.onDidChange(() => planChanged.fire()),
      liveSessions.onDidChange(followSessions),
      ...[store, keptHistory].map(({ onDidChange }) => onDidChange(() => copy.request())),
      every(EXPIRY_CHECK_MS, () => copy.request()),
      every(CLEAN_UP_EVERY_MS, () => clean.request()),
      { dispose: () => [record, copy, clean].forEach((each) => each.cancel()) },
      recovery,
    ),
    recovery,
    snapshots,
    restoreTranscript: (terminal, id) => keptHistory.putBack(id, homeFolderOf(terminal, userHome)),
    onDidChange: changed.event,
    state: () => ({ recovery: recovery.state, expiries: backup.state.expiries }),
    openSnapshots: (onChange) => new SnapshotBrowser(snapshots, onChange),
  };
}
