import type { TranscriptBackup } from '../history/kept/backup';
import type { KeptHistory } from '../history/kept/keptHistory';
import type { LiveSessions } from '../sessions/liveSessions';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, type Event, every, onChangeOf } from '../system/events';
import { Throttle } from '../system/scheduling';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import { cleanUp } from './recovery/cleanUp';
import type { Recovery } from './recovery/recovery';
import type { SnapshotStore } from './store';

interface Parts {
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly recovery: Recovery;
  readonly backup: TranscriptBackup;
  readonly keptHistory: KeptHistory;
  readonly notes: { readonly onDidChange: Event };
  readonly settings: { readonly onDidChange: Event };
  readonly snapshotStore: SnapshotStore;
  readonly reportError: ReportError;
}

const RECORD_DELAY_MS = 500;
const COPY_DELAY_MS = 2000;
const EXPIRY_CHECK_MS = 60_000;
/** Long enough for a window that has just started to know what is live. */
const CLEAN_UP_DELAY_MS = 15_000;
const CLEAN_UP_EVERY_MS = 180_000;

/** Decides when to record what is open, to back transcripts up, and to delete what nothing refers to. */
export function startUpkeep(parts: Parts): Disposable {
  const { store, window, otherWindows, liveSessions, recovery, backup, keptHistory, reportError } = parts;
  const later = (delayMs: number, work: () => Promise<void>): Throttle =>
    new Throttle(delayMs, () => void work().catch(reportError));
  const record = later(RECORD_DELAY_MS, recovery.record);
  const copy = later(COPY_DELAY_MS, backup.review);
  const clean = later(CLEAN_UP_DELAY_MS, async () => {
    await cleanUp(parts, [store.workspaces, await recovery.recorder.liveSessions()]);
  });

  copy.request();
  clean.request();

  // A transcript is copied between turns.
  const atRest = (): string[] =>
    liveSessions.all
      .filter(({ activity }) => activity?.state !== 'working')
      .map(({ id, updatedAt }) => `${id} ${updatedAt}`)
      .sort();
  return disposeTogether(
    ...[window, liveSessions, otherWindows].map(({ onDidChange }) => onDidChange(() => record.request())),
    ...[store, keptHistory, parts.notes, parts.settings].map(({ onDidChange }) =>
      onDidChange(() => copy.request()),
    ),
    onChangeOf(
      atRest,
      liveSessions.onDidChange,
    )(() => {
      backup.notice(liveSessions.all.filter(({ isSubagent, file }) => !isSubagent && file !== undefined));
      copy.request();
    }),
    every(EXPIRY_CHECK_MS, () => copy.request()),
    every(CLEAN_UP_EVERY_MS, () => clean.request()),
    backup,
    { dispose: () => [record, copy, clean].forEach((each) => each.cancel()) },
  );
}
