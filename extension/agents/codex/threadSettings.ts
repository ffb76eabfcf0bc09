import { stat } from 'node:fs/promises';
import * as z from 'zod';
import type { Dated } from '../../../shared/model';
import { tryParseJson } from '../../system/json';
import { isCompressed, lastRecordIn, readBlocks } from '../../system/lines';
import type { ModeSeen, StoredConversation } from '../agent';
import { lenient } from '../lenient';
import { Timestamp } from '../timestamp';

const Text = lenient(z.string());

const Settings = z.object({
  cwd: Text,
  model: Text,
  model_provider_id: Text,
  effort: Text,
  reasoning_effort: Text,
  approval_policy: Text,
  approvals_reviewer: Text,
  active_permission_profile: lenient(z.object({ id: z.string() })),
  sandbox_policy: lenient(z.object({ type: z.string(), network_access: lenient(z.boolean()) })),
  permission_profile: lenient(
    z.object({
      type: z.string(),
      network: Text,
      file_system: lenient(z.object({ entries: z.array(z.object({ access: z.string() })) })),
    }),
  ),
});
type Settings = z.infer<typeof Settings>;

/** Codex writes the first at each turn, and the second as soon as the user changes a setting. */
const TurnContext = z
  .object({ type: z.literal('turn_context'), timestamp: Timestamp, payload: Settings })
  .transform(({ timestamp, payload }) => ({ ...payload, at: timestamp }));
const SettingsApplied = z
  .object({
    timestamp: Timestamp,
    payload: z.object({ type: z.literal('thread_settings_applied'), thread_settings: Settings }),
  })
  .transform(({ timestamp, payload }) => ({ ...payload.thread_settings, at: timestamp }));
const Either = z.union([TurnContext, SettingsApplied]);

const MARKERS = ['"turn_context"', '"thread_settings_applied"'] as const;

/** Undefined for a line of a rollout that holds no settings. */
export function settingsIn(line: string): { cwd?: string; mode: ModeSeen } | undefined {
  const settings = MARKERS.some((marker) => line.includes(marker)) ? tryParseJson(Either, line) : undefined;
  return settings && { cwd: settings.cwd, mode: modeOf(settings) };
}

export async function readStoredConversation(file: string): Promise<StoredConversation> {
  // It cannot be read from its end, so its permissions are left to Codex, with no flag in the way.
  if (isCompressed(file))
    return { choices: { sandbox: { value: 'custom', at: (await stat(file)).mtimeMs } } };
  let turn: z.infer<typeof TurnContext> | undefined;
  let applied: z.infer<typeof SettingsApplied> | undefined;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    turn ??= lastRecordIn(TurnContext, block, MARKERS[0]);
    // Only this kind names the provider.
    if ((applied = lastRecordIn(SettingsApplied, block, MARKERS[1]))) break;
  }
  const last = applied && applied.at >= (turn?.at ?? 0) ? applied : turn;
  if (!last) return {};
  const hasNetwork = last.sandbox_policy?.network_access ?? last.permission_profile?.network !== 'restricted';
  const values = {
    sandbox: sandboxOf(last),
    approval: last.approval_policy,
    reviewer: last.approvals_reviewer,
    network: hasNetwork ? undefined : 'restricted',
    model: last.model,
    effort: last.effort ?? last.reasoning_effort,
    provider: applied?.model_provider_id,
  };
  const dated = (value: string | undefined): Dated | undefined =>
    value === undefined ? undefined : { value, at: last.at };
  return {
    mode: modeOf(last),
    folder: dated(last.cwd),
    choices: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, dated(value)])),
  };
}

function modeOf(settings: Settings & { at: number }): ModeSeen {
  const fullAccess = settings.approval_policy === 'never' && sandboxOf(settings) === 'danger-full-access';
  return { fullAccess, at: settings.at };
}

/** As `--sandbox` names it. `custom` is a permission profile of the user's own, which no flag can name. */
function sandboxOf({
  active_permission_profile: active,
  sandbox_policy,
  permission_profile,
}: Settings): string | undefined {
  if (active && !active.id.startsWith(':')) return 'custom';
  if (sandbox_policy || !permission_profile) return sandbox_policy?.type;
  if (permission_profile.type === 'disabled') return 'danger-full-access';
  const entries = permission_profile.file_system?.entries;
  if (!entries) return 'custom';
  return entries.some(({ access }) => access === 'write') ? 'workspace-write' : 'read-only';
}
