import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { words } from '../arguments';
import type { RecordTypes } from '../descriptor';

const Typed = z.object({ type: z.string() });

/** By what comes before the dot. */
const TYPES = {
  session: `
    start resume shutdown error info warning remote_steerable_changed schedule_created schedule_cancelled
    schedule_rearmed autopilot_objective_changed model_change model_deselected mode_changed mode_notice_delivered
    session_limits_changed permissions_changed plan_changed workspace_file_changed handoff truncation usage_checkpoint
    usage_record request_body_compression_disabled context_changed context_cleared compaction_start compaction_complete
    task_complete completion_receipt permission_recovery binary_asset auto_mode_resolved`,
  user: 'message',
  assistant: 'turn_start reasoning message turn_end',
  model: 'turn_started model_call_started model_call_success message response turn_ended messages_snapshot',
  tool: 'user_requested execution_start execution_complete',
  tool_search: 'activated',
  external_tool: 'requested completed',
  skill: 'invoked invoked_ref context_delivered context_delivered_ref',
  subagent: 'started configured completed failed selected deselected',
  hook: 'start end',
  system: 'message notification',
  permission: `
    requested completed carriedForward messageAuthorization messageAuthorizationRead messageAuthorizationDegraded
    assentDetected contextualAuthorization`,
  human_response: 'recorded',
  mcp: 'oauth_recovery_completed',
};

export const records: RecordTypes = {
  get known() {
    const dotted = Object.entries(TYPES).flatMap(([group, names]) =>
      words(names).map((name) => `${group}.${name}`),
    );
    return ['abort', ...dotted];
  },
  typeOf: (line) => tryParseJson(Typed, line)?.type,
};
