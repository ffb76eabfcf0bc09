import { setTimeout as delay } from 'node:timers/promises';
import { findTerminalAgent } from '../agents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { printOnTty } from '../system/printOnTty';
import type { Processes } from '../system/processes';
import { jobReaderFor } from '../system/processes/jobs';
import type { RunQuery } from '../system/processes/query';
import { agentRunBy } from '../terminals/startCommands/rules';
import type { OpenTerminal, RunRef } from '../windows/openTerminal';
import type { CommandStart, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import { ttyReadByAgent } from './agentTty';
import type { SessionTracker } from './tracker';

interface Parts {
  readonly tabs: Pick<Tabs, 'onDidStartCommand'>;
  readonly window: ThisWindow;
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly tracker: Pick<SessionTracker, 'matches'>;
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  readonly runQuery: RunQuery;
  readonly reportError: ReportError;
}

// eslint-disable-next-line no-control-regex -- escape sequences are the subject
const TURN_ON = /\x1b\[[>=]([1-9]\d?)(?:;1)?u/;
const LONGEST_TURN_ON = 8;
const TRIES = 20;
const RETRY_MS = 100;

/**
 * A reload replays a terminal's screen, but not its kitty keyboard mode, and Shift+Enter then reads as Enter.
 * This notes the flags that an agent turns on, and after a reload prints them on its terminal again.
 */
export function keepKeyboardModes(parts: Parts): Disposable {
  const { tabs, window, store, tracker, processes, reportError } = parts;
  const readJobs = jobReaderFor(parts.platform, parts.runQuery);
  const triedRuns = new Set<number>();

  async function noteFlags({ tab, line, readOutput }: CommandStart): Promise<void> {
    const open = window.inTab(tab);
    if (!open || !findTerminalAgent(agentRunBy(line, store.locate(open.id)?.terminal))?.keyboard) return;
    let text = '';
    for await (const output of readOutput()) {
      text = text.slice(-LONGEST_TURN_ON) + output;
      const flags = TURN_ON.exec(text)?.[1];
      if (flags === undefined) continue;
      window.apply(open, { type: 'keyboardSet', flags: Number(flags) });
      return;
    }
  }

  async function setAgain(run: RunRef): Promise<void> {
    for (let tries = 0; tries < TRIES; tries++) {
      const open = window.current(run);
      if (!open || !hasLostMode(open)) return;
      const tty = readJobs && (await ttyReadByAgent(open, tracker.matches.get(open.id), processes, readJobs));
      // Set, and not pushed: a second time changes nothing, and the agent's own pop turns it off.
      if (tty === undefined || (await printOnTty(tty, `\x1b[=${open.keyboardFlags};1u`))) return;
      await delay(RETRY_MS, undefined, { ref: false });
    }
  }

  function review(): void {
    for (const open of window.terminals) {
      if (!hasLostMode(open) || triedRuns.has(open.runId)) continue;
      triedRuns.add(open.runId);
      setAgain(open).catch(reportError);
    }
  }

  review();
  return disposeTogether(
    tabs.onDidStartCommand((command) => void noteFlags(command).catch(reportError)),
    window.onDidChange(review),
  );
}

/** Its agent is known to run, and set the mode in an earlier window. */
function hasLostMode(open: OpenTerminal): open is OpenTerminal & { readonly keyboardFlags: number } {
  return open.keyboardFlags !== undefined && open.command === undefined && open.run.phase === 'live';
}
