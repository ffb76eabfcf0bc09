import type { AgentSettings } from '../agents/settings';
import { shareSettings } from '../agents/sharedSettings';
import type { AgentStates } from '../sessions/state/agentStates';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, onChangeOf } from '../system/events';
import type { SharedCommands } from '../worktrees/sharedCommands';

interface Parts {
  readonly dataFolder: string;
  readonly editorId: string;
  readonly settings: AgentSettings;
  readonly sharedCommands: SharedCommands;
  readonly agentStates: AgentStates;
  readonly reportError: ReportError;
}

/** Keeps the copies of this window's settings, for the peers that have no editor, up to date. */
export function keepSharingSettings({
  dataFolder,
  editorId,
  settings,
  sharedCommands,
  agentStates,
  reportError,
}: Parts): Disposable {
  const repositories = (): Set<string> =>
    new Set(
      [...agentStates.current.byTerminal.values()].flatMap(({ place, unseenIn, project }) =>
        place.kind === 'tab' && unseenIn === undefined && project?.isRepository ? project.root : [],
      ),
    );
  const shareOfRepositories = (): void => {
    for (const each of repositories()) sharedCommands.share(each).catch(reportError);
  };
  const shareOwn = (): void => void shareSettings(settings, dataFolder, editorId).catch(reportError);
  shareOwn();
  return disposeTogether(
    settings.onDidChange(shareOwn),
    settings.onDidChange(shareOfRepositories),
    onChangeOf(repositories, agentStates.onDidChange)(shareOfRepositories),
  );
}
