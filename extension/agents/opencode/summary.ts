// What a row shows of a conversation.
import { allTokensIn } from '../../../shared/usage';
import { first } from '../../system/iterables';
import type { Label, Progress } from '../archive';
import { asFields, asText } from '../fields';
import { titleFrom } from '../words';
import { toolCallIn } from './calls';
import { describeCall, endOf, promptIn } from './contents';
import { isRewound, readRevert } from './entries';
import { type Message, readMessages } from './messages';
import { readSession } from './sessions';
import { tokensOf } from './tokens';

const DEFAULT_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z( \(fork #\d+\))?$/;
/** How far from either end a conversation is searched. */
const MOST_MESSAGES = 200;

export function lastMessageOf(file: string, id: string): Promise<Message | undefined> {
  return first(readMessages(file, id, { backwards: true, withoutParts: true }));
}

/** One column holds the generated title and the user's, so neither counts as a name. */
export async function labelOf(file: string, id: string): Promise<Label> {
  const session = await readSession(file, id);
  if (!session) return {};
  const { title: stored = '', directory, parent_id } = session;
  const last = await lastMessageOf(file, id);
  const title = titleFrom(stored.replace(DEFAULT_TITLE, '')) ?? (last && (await firstPrompt(file, id)));
  return {
    title,
    autoTitle: title,
    cwd: directory,
    parentId: parent_id,
    isSubagent: parent_id !== undefined,
    blank: !last,
    updatedAt: last && endOf(last),
  };
}

async function firstPrompt(file: string, id: string): Promise<string | undefined> {
  let left = MOST_MESSAGES;
  for await (const message of readMessages(file, id, {})) {
    const title = titleFrom(promptIn(message));
    if (title !== undefined || --left === 0) return title;
  }
  return undefined;
}

export async function progressOf(file: string, id: string): Promise<Progress> {
  const revert = await readRevert(file, id);
  let latest: Progress | undefined;
  let left = MOST_MESSAGES;
  for await (const message of readMessages(file, id, { backwards: true, at: revert?.at })) {
    if (--left === 0) break;
    if (!message.isAssistant || isRewound(message, revert)) continue;
    latest ??= { model: asText(message.data?.modelID), doing: doingIn(message) };
    const used = allTokensIn(tokensOf(message));
    // A compaction's tokens are those of the context that it has replaced.
    if (used > 0) return message.data?.summary === true ? latest : { ...latest, context: { used } };
  }
  return latest ?? {};
}

function doingIn({ data, parts }: Message): string | undefined {
  const open = parts.map((part) => toolCallIn(part.data)).findLast((call) => call?.status === 'running');
  return open && describeCall(open, asText(asFields(data?.path).cwd));
}
