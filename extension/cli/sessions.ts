import { projectTest } from '../history/search/filters';
import { expandHome, unquote } from '../system/paths';
import { holdersBySession } from '../workspaces/lookup';
import type { Machine } from './machine';
import { holdBackOptimiser } from './optimiser';
import { formatTime, print, warn } from './output';
import { pastRow, type SessionJson, statusInWords } from './rows';

export interface SessionsOptions {
  readonly all?: boolean;
  readonly json?: boolean;
  readonly status?: string;
  readonly project?: string;
  readonly agent?: string;
}

export async function listSessions(machine: Machine, options: SessionsOptions): Promise<void> {
  const { json, status, project, agent, all = status === 'ended' } = options;
  holdBackOptimiser();
  const live = await machine.findLive();
  const past = all ? await machine.history.list() : { sessions: [], problems: [] };
  [...live.problems, ...past.problems].forEach(warn);

  const liveIds = new Set(live.all.map(({ id }) => id));
  const holders = holdersBySession(machine.workspaces);
  const folders = [...live.all, ...past.sessions].map(({ cwd }) => cwd);
  const isInProject = await projectTest(project && expandHome(unquote(project), machine.userHome), folders);
  const rows = [
    ...live.rows,
    ...past.sessions
      .filter(({ transcript }) => !liveIds.has(transcript.id))
      .map((session) => pastRow(session, holders.get(session.transcript.id))),
  ]
    .filter(
      (row) =>
        row.status === (status ?? row.status) &&
        row.agent === (agent ?? row.agent) &&
        isInProject(row.cwd ?? undefined),
    )
    .sort((a, b) => Number(b.updatedAt > a.updatedAt) - Number(b.updatedAt < a.updatedAt));

  if (json) return print(`${JSON.stringify(rows, undefined, 2)}\n`);
  if (rows.length > 0) return print(await tableOf(rows));
  if ((status ?? project ?? agent) !== undefined) return print('No session matches.\n');
  return print(all ? 'No sessions were found.\n' : 'No session is live. Add --all for past conversations.\n');
}

async function tableOf(rows: readonly SessionJson[]): Promise<string> {
  // Measuring text takes 20 ms to set up, which JSON need not pay.
  const { formatTable, terminalWidth } = await import('./table');
  const width = terminalWidth();
  const idLength = width === undefined ? undefined : distinctLength(rows.map(({ id }) => id));
  const cells = rows.map((row) => {
    const { agent, id, updatedAt, since = updatedAt, cwd, title, parentId } = row;
    const kinship = parentId === undefined ? '' : `(subagent of ${parentId.slice(0, 8)}) `;
    return [
      kinship + (title ?? ''),
      statusInWords(row),
      formatTime(since),
      agent,
      cwd ?? '',
      id.slice(0, idLength),
    ];
  });
  return formatTable([['TITLE', 'STATUS', 'SINCE', 'AGENT', 'FOLDER', 'ID'], ...cells], {
    0: 'text',
    4: 'path',
  });
}

/** How much of each id tells it from the others. Commands take the start of an id. */
function distinctLength(ids: readonly string[]): number {
  const count = new Set(ids).size;
  // A UUID of version 7 begins with its time, so its first eight characters last for a minute.
  let length = ids.some((id) => id[14] === '7') ? 13 : 8;
  while (new Set(ids.map((id) => id.slice(0, length))).size < count) length++;
  return length;
}
