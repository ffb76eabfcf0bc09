import type { SessionRow } from '../../../shared/sessions';
import { subjectOf } from '../../attention/planAlerts';
import type { Source } from '../../hosts/outbox';
import type { Topic } from '../../hosts/protocol';
import type { LiveSessions } from '../../sessions/liveSessions';
import { disposeTogether } from '../../system/events';
import { shortened } from '../../system/text';
import { PageRequests, type RequestSources } from '../../view/pageRequests';
import type { OtherWindows } from '../../windows/otherWindows';
import { isFocusedHere } from '../../windows/presence';
import { Selection, type SelectionParts } from '../pages/selection';

export type FeedParts = SelectionParts &
  RequestSources & {
    readonly liveSessions: LiveSessions;
    readonly otherWindows: Pick<OtherWindows, 'living' | 'onDidChange'>;
  };

const LONGEST_QUOTE = 400;

/** The same projections as a page here would get. */
export function sourceOf(topic: Topic, parts: FeedParts, onChange: () => void): Source {
  if (topic.of === 'agents') return agents(parts, onChange);
  if (topic.of === 'conversation') return conversation(topic, parts, onChange);
  const requests = new PageRequests(parts, onChange);
  requests.handle(topic.of === 'search' ? { ...topic, type: 'search' } : { ...topic, type: 'preview' });
  return { read: () => JSON.stringify(requests.state[topic.of]), dispose: () => requests.dispose() };
}

function agents(
  { viewModel, agentStates, attention, liveSessions, otherWindows }: FeedParts,
  onChange: () => void,
): Source {
  // Which window here has its tab, if any, means nothing over there.
  const withoutWindow = (row: SessionRow): SessionRow =>
    agentStates.ofSession(row.id)?.place.kind === 'outside' ? row : { ...row, where: undefined };
  return {
    ...disposeTogether(viewModel.onDidChange(onChange)),
    read() {
      const { sessions, needs, marks } = viewModel.listsHere();
      return JSON.stringify({
        // In an order that a status does not change, so that only its row has to travel.
        sessions: sessions.map(withoutWindow).sort((a, b) => (a.id < b.id ? -1 : 1)),
        needs,
        marks: Object.entries(marks).map(([id, each]) => ({ id, ...each })),
        alerts: attention.dueAlerts.map((alert) => {
          const subject = subjectOf(alert);
          const quote = subject.quote && shortened(subject.quote, LONGEST_QUOTE);
          return { kind: alert.kind, key: alert.key, subject: { ...subject, quote } };
        }),
        problems: liveSessions.problems,
        isFocused: otherWindows.living.some((each) => each.remote === true && isFocusedHere(each)),
      });
    },
  };
}

function conversation(
  { session: id, position, find }: Extract<Topic, { of: 'conversation' }>,
  parts: FeedParts,
  onChange: () => void,
): Source {
  const selection = new Selection(parts, onChange);
  selection.select({
    ...(parts.agentStates.ofTerminal(id) ? { terminal: id } : { session: id }),
    position,
    find,
  });
  return {
    ...disposeTogether(selection, parts.viewModel.onDidChange(onChange)),
    read: () => JSON.stringify(selection.state),
    async tell(intent) {
      const session = selection.state.transcript?.header?.id;
      if (session !== undefined) await selection.handle({ type: 'transcript', session, intent });
    },
  };
}
