import * as z from 'zod';
import { readDatabase, type DatabaseCopy } from '../../system/sqlite';
import { lenient } from '../lenient';
import { shortLine } from '../words';
import { hasTable, jsonColumn, recogniseRows, selectList, Text, Time } from '../columns';
import { describeCall, BobToolCall } from './message';
import { readMessages } from './messages';

const APPROVALS = 'task_pending_approvals';

const Approval = z.object({
  task_id: Text,
  created_at: Time,
  payload_json: jsonColumn(BobToolCall.extend({ signature: lenient(BobToolCall), command: Text })),
});
type Approval = z.infer<typeof Approval>;

/** Where a running task stands since the last thing that was said. */
interface Step {
  readonly startedAt: number;
  readonly answered: ReadonlySet<string | undefined>;
  readonly openCall?: BobToolCall;
}

export async function awaitsApproval(file: string, task: string): Promise<boolean> {
  const approvals = await readApprovals(file, task);
  return approvals.length > 0 && pending(approvals, await readStep(file, task)) !== undefined;
}

/** What a running task asks to do, else what it is doing. */
export async function describeStep(file: string, task: string): Promise<string | undefined> {
  const step = await readStep(file, task);
  const request = pending(await readApprovals(file, task), step)?.payload_json;
  const asked =
    request && (request.command ? shortLine(request.command) : describeCall(request.signature ?? request));
  return asked || (step.openCall && describeCall(step.openCall));
}

/** Bob deletes an approval once it is answered, but leaves an abandoned one behind for good. */
function pending(approvals: readonly Approval[], { startedAt, answered }: Step): Approval | undefined {
  return approvals.findLast(({ created_at = Infinity, payload_json }) => {
    const callId = payload_json?.signature?.id;
    return created_at >= startedAt && !(callId && answered.has(callId));
  });
}

async function readStep(file: string, task: string): Promise<Step> {
  const answered = new Set<string | undefined>();
  for await (const { role, at = 0, data } of readMessages(file, task, { backwards: true })) {
    if (role === 'tool') answered.add(data.toolUsage?.signature.id);
    if (role === 'assistant' || (role === 'user' && !data._meta?.hide)) {
      return {
        startedAt: at,
        answered,
        openCall: data.toolCalls.find((call) => call && !answered.has(call.id)),
      };
    }
  }
  return { startedAt: 0, answered };
}

async function readApprovals(file: string, task: string): Promise<Approval[]> {
  return (await readDatabase(file, (snapshot) => selectApprovals(snapshot, task))) ?? [];
}

function selectApprovals(snapshot: DatabaseCopy, task: string): Approval[] {
  if (!hasTable(snapshot, APPROVALS)) return [];
  const columns = selectList(snapshot, APPROVALS, ['task_id', 'created_at', 'payload_json']);
  const sql = `SELECT * FROM (SELECT ${columns} FROM ${APPROVALS}) WHERE task_id = ? ORDER BY created_at`;
  return recogniseRows(Approval, snapshot.all(sql, task));
}
