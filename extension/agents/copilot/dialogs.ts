// Runs inside the agent: what our plugin reports of a dialog, and how it answers one.
import type { Decision } from '../../../shared/attention';
import { asList, type Fields } from '../fields';
import type { Asked } from '../reporting/reporter';
import type { RequestDetails } from './asks';
import type { Session } from './extensionApi';
import { contentOf, formIn } from './forms';

/** `kind` is what comes before `.requested` in the event's type. Undefined if the user has no part in it. */
export function dialogOf(kind: string, data: Fields, session: Session): Asked | undefined {
  switch (kind) {
    case 'elicitation':
      return formDialog(data, session);
    case 'user_input':
      return { on: 'question', details: call('ask_user', data) };
    case 'exit_plan_mode':
      return planDialog(data, session);
    case 'sampling':
    case 'auto_mode_switch':
    case 'session_limits_exhausted':
      return { on: 'dialog' };
    default:
      return undefined;
  }
}

function call(tool: string, input: unknown): RequestDetails {
  return { tool, input };
}

function formDialog(data: Fields, { rpc }: Session): Asked {
  const [form, requestId] = [formIn(data), String(data.requestId)];
  const answer = async (decision: Decision): Promise<boolean> => {
    const result =
      decision.kind === 'answer'
        ? { action: 'accept', content: contentOf(form, decision.answers) }
        : { action: 'decline' };
    return (await rpc.ui.handlePendingElicitation({ requestId, result })).success;
  };
  // A tool server's form must be seen with its sender, as the terminal shows it.
  const isOwn = data.elicitationSource === undefined && form.fields.length > 0;
  return { on: 'question', details: call('ask_user', data), answer: isOwn ? answer : undefined };
}

/** To allow a plan gives no more permissions than the session has. Autopilot is chosen in the terminal. */
function planDialog(data: Fields, { rpc }: Session): Asked {
  const answer = async (decision: Decision): Promise<boolean> => {
    const response =
      decision.kind === 'deny'
        ? { approved: false, ...(decision.reason && { feedback: decision.reason }) }
        : { approved: true, selectedAction: 'interactive' };
    return (await rpc.ui.handlePendingExitPlanMode({ requestId: String(data.requestId), response })).success;
  };
  const canGoOn = asList(data.actions).includes('interactive');
  return { on: 'permission', details: call('exit_plan_mode', data), answer: canGoOn ? answer : undefined };
}
