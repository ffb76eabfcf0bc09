import type { DispatchRow } from '../../shared/teams';
import type { TerminalRow } from '../../shared/view';
import type { LiveSession } from '../agents';
import { isOpen, type Message } from '../messages/messageFile';
import { type Recipients, type Standing, standingOf } from '../messages/standing';
import type { Launch } from '../launch/launchFiles';
import type { RunningLaunches } from '../launch/runningLaunches';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionTracker } from '../sessions/tracker';
import type { Event } from '../system/events';
import { shortened } from '../system/text';
import { progressOf } from './dispatches';

interface Parts {
  readonly viewModel: { readonly onDidChange: Event; rowOf(terminalId: string): TerminalRow | undefined };
  readonly tracker: Pick<SessionTracker, 'matches'>;
  readonly liveSessions: Pick<LiveSessions, 'all'>;
  readonly runningLaunches: RunningLaunches;
}

const TASK_SHOWN = 600;

/** What each agent is doing. It is the dashboard's own reading, so the two never disagree. */
export class Roster implements Recipients {
  readonly onDidChange: Event;

  constructor(private readonly parts: Parts) {
    this.onDidChange = parts.viewModel.onDidChange;
  }

  rowOf(terminalId: string): TerminalRow | undefined {
    return this.parts.viewModel.rowOf(terminalId);
  }

  sessionIn(terminalId: string): LiveSession | undefined {
    return this.parts.tracker.matches.get(terminalId);
  }

  standingOf(terminalId: string): Standing {
    const isLive = (id: string): boolean => this.parts.liveSessions.all.some((live) => live.id === id);
    return standingOf(this.rowOf(terminalId), isLive, Date.now());
  }

  launchOf(terminalId: string): Promise<Launch | undefined> {
    return this.parts.runningLaunches.of(terminalId);
  }

  describe(message: Message): DispatchRow {
    const { id, to, toName, text, createdAt, deliveredAt, result } = message;
    return {
      ...progressOf(message, this.standingOf(to), Date.now()),
      id,
      agent: this.rowOf(to)?.name ?? toName,
      task: shortened(text, TASK_SHOWN),
      delivered: deliveredAt !== undefined || result !== undefined,
      result,
      createdAt,
      open: isOpen(message),
    };
  }
}
