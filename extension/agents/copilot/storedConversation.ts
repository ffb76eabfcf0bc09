import type { Dated } from '../../../shared/model';
import { linesFromEnd, readBlocks } from '../../system/lines';
import type { StoredConversation } from '../agent';
import { asText } from '../fields';
import { eventAmong, FOLDER_TYPES, placeIn, type SessionEvent } from './events';
import { permissionsIn } from './permissions';

const TYPES = new Set([
  ...FOLDER_TYPES,
  'session.model_change',
  'session.mode_changed',
  'session.permissions_changed',
  'subagent.selected',
  'subagent.deselected',
]);

/** Each change is recorded once, so the last of its kind may lie anywhere. */
export async function readStoredConversation(file: string): Promise<StoredConversation> {
  const choices: Partial<Record<string, Dated>> = {};
  let cwd: string | undefined;
  let reopenedAt: number | undefined;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    for (const line of linesFromEnd(block)) {
      const event = eventAmong(TYPES, line);
      if (!event || event.subagent !== undefined) continue;
      cwd ??= placeIn(event).cwd;
      if (event.type === 'session.resume' && event.data.sessionWasActive === false) reopenedAt ??= event.at;
      for (const [name, value] of Object.entries(choicesIn(event)))
        if (value !== undefined) choices[name] ??= { value, at: event.at ?? 0 };
    }
  }
  const { permissions } = choices;
  return {
    choices: reopenedAt === undefined ? choices : reopened(choices, reopenedAt),
    mode: permissions && { fullAccess: permissions.value === 'allow-all', at: permissions.at },
    // It resumes a session in no other folder, whatever has been saved since.
    folder: cwd === undefined ? undefined : { value: cwd, at: Date.now() },
  };
}

/** `/resume` brings a session back as its events have it, whatever flags the process was started with. */
function reopened(choices: Partial<Record<string, Dated>>, at: number): Partial<Record<string, Dated>> {
  const { mode = { value: 'interactive', at }, permissions } = choices;
  return {
    ...choices,
    mode: { ...mode, at: Math.max(mode.at, at) },
    // Unlike `permissions`, this leaves `--allow-all-tools` alone, which holds for the whole process.
    ...(permissions?.value !== 'allow-all' && { allowAll: { value: 'off', at } }),
  };
}

function choicesIn({ type, data }: SessionEvent): Partial<Record<string, string>> {
  const valueOf = (given: unknown): string | undefined => (given === null ? '' : asText(given));
  const tuning = { effort: valueOf(data.reasoningEffort), context: valueOf(data.contextTier) };
  switch (type) {
    // `/new` leaves the agent that a flag has chosen.
    case 'session.start':
      return { model: asText(data.selectedModel), agent: '', ...tuning };
    case 'session.model_change':
      return { model: asText(data.newModel), ...tuning };
    case 'session.mode_changed':
      return { mode: asText(data.newMode) };
    case 'session.permissions_changed':
      return { permissions: permissionsIn(data) };
    case 'subagent.selected':
    case 'subagent.deselected':
      return { agent: asText(data.agentName) ?? '' };
    default:
      return {};
  }
}
