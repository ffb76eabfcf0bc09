import type { Machine } from './machine';
import { formatTable, formatTime, print, warn } from './output';
import { pastRow, type SessionJson, statusInWords } from './rows';

export interface SessionsOptions {
  readonly all?: boolean;
  readonly json?: boolean;
}

export async function listSessions(machine: Machine, { all, json }: SessionsOptions): Promise<void> {
  const live = await machine.findLive();
  const past = all ? await machine.history.list() : { sessions: [], problems: [] };
  [...live.problems, ...past.problems].forEach(warn);

  const liveIds = new Set(live.all.map(({ id }) => id));
  const rows = [
    ...live.rows,
    ...past.sessions.filter(({ transcript }) => !liveIds.has(transcript.id)).map(pastRow),
  ].sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));

  if (json) return print(`${JSON.stringify(rows, undefined, 2)}\n`);
  if (rows.length > 0) return print(formatTable([HEADINGS, ...rows.map(cellsOf)]));
  return print(all ? 'No sessions were found.\n' : 'No session is live. Add --all for past conversations.\n');
}

const HEADINGS = ['AGENT', 'ID', 'STATUS', 'SINCE', 'FOLDER', 'TITLE'];

function cellsOf(row: SessionJson): string[] {
  const { agent, id, updatedAt, since = updatedAt, cwd, title, parentId } = row;
  const kinship = parentId === undefined ? '' : `(subagent of ${parentId.slice(0, 8)}) `;
  return [agent, id, statusInWords(row), formatTime(since), cwd ?? '', kinship + (title ?? '')];
}
