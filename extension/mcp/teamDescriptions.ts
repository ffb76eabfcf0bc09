import { MAX_MEMBERS, type ToolName } from '../../shared/teamTools';

export const descriptions: Readonly<Record<ToolName, string>> = {
  list_agents:
    'List the agents of this workspace, with their role, folder, branch, status and latest dispatch.',
  read_transcript:
    'Read the latest messages of an agent of this workspace, with a line for each tool that it used.',
  dispatch:
    'Give a worker a task. It is saved at once, and delivered when the worker is free, so never send it twice. ' +
    'Once it arrives, an earlier task that the worker has not reported on is superseded. ' +
    'Returns a dispatch_id; use wait for the result. The worker sees nothing but the text of the task.',
  wait:
    'Wait until the dispatches have their results, or one needs attention. States: queued, sent, working, checking and returning are under way. ' +
    'done has an outcome, a summary, files and any check. waiting_for_user needs the user in that terminal. ' +
    'idle_without_report needs a follow-up from you. exited and held need the user, unless detail says when it is sent, and a task of theirs that is not ' +
    'delivered yet stays queued, so do not send it again. undelivered, cancelled and superseded have ended ' +
    'without a result. A long wait costs nothing. A result that comes while you are not waiting is sent to you as a message.',
  report: 'Tell the user of a milestone or the final result. It is shown to them and kept in the audit log.',
  propose_team:
    `Propose up to ${MAX_MEMBERS} workers, each with a git worktree of its own. The user reviews them first, ` +
    'so nothing exists until a message tells you the outcome.',
  report_done:
    'Give the orchestrator the result of a task. Call it once, when you have finished or cannot go on.',
};
