import { Intent, type PageState } from '../../../shared/protocol';
import type { TranscriptBackup } from '../../history/kept/backup';
import type { Hosts } from '../../hosts/hosts';
import type { Recovery } from '../../snapshots/recovery/recovery';
import { disposeTogether } from '../../system/events';
import type { WindowThreads } from '../../threads/windowThreads';
import { PageRequests, type RequestSources } from '../../view/pageRequests';
import { TallyFeed } from '../../view/tallyFeed';
import { TeamsView, type TeamsViewParts } from '../../view/teamsView';
import { ThreadsView } from '../../view/threadsView';
import type { Frame } from '../ports';
import { PageFeed } from './feed';
import { onIntent } from './intents';
import { OnDemand } from './onDemand';
import { Selection, type SelectionParts } from './selection';
import { UsagePane } from './usagePane';

export interface DashboardParts extends SelectionParts, RequestSources, TeamsViewParts {
  readonly hosts: Hosts;
  readonly recovery: Recovery;
  readonly backup: TranscriptBackup;
  readonly threads: WindowThreads;
}

export interface Dashboard {
  showUsage(): void;
}

const KEPT_REPLIES = 20;

/** Runs the dashboard in one view or tab: feeds it state, and acts on its intents. */
export function hostDashboard(frame: Frame, isTab: boolean, parts: DashboardParts): Dashboard {
  const { viewModel, recovery, backup, threads, actions, reportError } = parts;
  const push = (): void => {
    if (frame.visible) feed.push();
  };
  const requests = new PageRequests(parts, push);
  const tallies = new TallyFeed(parts, push);
  const teams = new OnDemand(() => new TeamsView(parts, push));
  const threadsView = new OnDemand(() => new ThreadsView(threads, push, reportError));
  const selection = new OnDemand(() => new Selection(parts, push));
  const usage = new OnDemand(() => new UsagePane(parts, push));
  let isUsageWanted = false;
  let replied: PageState['replied'] = {};
  const shownParts = disposeTogether(selection, teams, threadsView, usage, {
    dispose() {
      requests.clear();
      tallies.show([]);
    },
  });
  const feed = new PageFeed<PageState>(
    () => ({
      ...viewModel.build(),
      ...requests.state,
      pinned: requests.pinned,
      tallies: tallies.state,
      ...(selection.current?.state ?? { detail: null, transcript: null }),
      isTab,
      replied,
      usage: usage.current?.state ?? null,
      isUsageWanted,
      ...(teams.current?.state ?? { teams: null, audit: null }),
      recovery: recovery.state,
      expiries: backup.state.expiries,
      threads: threadsView.current?.state ?? null,
      threadAgents: threadsView.current?.agents ?? {},
      threadNames: threads.names,
      handovers: parts.handovers.links,
    }),
    (message) => frame.post(message),
  );

  /** The page keeps the text until it hears that it was taken. */
  async function reply({ id, terminal, session, text }: Extract<Intent, { type: 'reply' }>): Promise<void> {
    let taken = false;
    replied = { ...Object.fromEntries(Object.entries(replied).slice(-KEPT_REPLIES)), [id]: 'sending' };
    try {
      await actions.run(
        'reply',
        terminal === undefined ? { session: session ?? '', text } : { terminal, text },
      );
      taken = true;
    } finally {
      replied = { ...replied, [id]: taken ? 'taken' : 'refused' };
      push();
    }
  }

  async function receive(intent: Intent): Promise<void> {
    switch (intent.type) {
      case 'ready':
        feed.ready();
        break;
      case 'command':
        return actions.click(intent.command, intent.target);
      case 'select':
        selection.show(frame.visible && (intent.terminal ?? intent.session) !== undefined)?.select(intent);
        break;
      case 'transcript':
        return selection.current?.handle(intent);
      case 'reply':
        return reply(intent);
      case 'join':
        return actions.click('joinSession', intent);
      case 'answer':
        return actions.click('answerPrompt', intent);
      case 'showTeams':
        if (intent.shown) teams.current?.refresh();
        teams.show(intent.shown);
        break;
      case 'showTallies':
        tallies.show(frame.visible ? intent.sessions : []);
        break;
      case 'showUsage': {
        const { view, session } = intent;
        const pane = usage.show(frame.visible && view !== undefined);
        isUsageWanted = false;
        push();
        return view && pane?.show(view, session);
      }
      case 'showThreads':
        threadsView.show(intent.shown);
        break;
      default:
        requests.handle(intent);
    }
  }

  const subscriptions = disposeTogether(
    requests,
    tallies,
    shownParts,
    onIntent(frame, Intent, receive, parts),
    ...[viewModel, recovery, backup, threads, parts.handovers].map(({ onDidChange }) => onDidChange(push)),
    frame.onDidChangeVisibility(() => (frame.visible ? push() : shownParts.dispose())),
  );
  frame.onDidClose(() => subscriptions.dispose());
  return {
    showUsage() {
      isUsageWanted = true;
      push();
    },
  };
}
