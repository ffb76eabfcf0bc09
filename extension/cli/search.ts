import { resolve } from 'node:path';
import type { AgentId } from '../../shared/model';
import { type Hit, openSearch, type Query } from '../history/search';
import { refusalOf } from '../history/search/words';
import { updatedAtOf } from '../history/updatedAt';
import { exists } from '../system/files';
import { expandHome, unquote } from '../system/paths';
import { printable } from '../system/printable';
import { parseSince } from '../system/since';
import type { Machine } from './machine';
import { holdBackOptimiser } from './optimiser';
import { print, printJsonArray, showProgress, warn, WrongUsage } from './output';

export interface SearchOptions {
  readonly json?: boolean;
  readonly project?: string;
  readonly agent?: AgentId;
  readonly since?: string;
  readonly file?: string;
}

/** A hit as `--json` gives it. Its fields are a promise to scripts. */
interface Found {
  readonly agent: AgentId;
  readonly id: string;
  readonly title: string | null;
  readonly cwd: string | null;
  readonly updatedAt: string;
  readonly foundIn: Hit['kind'];
  readonly snippet: string;
}

export async function searchSessions(machine: Machine, text: string, options: SearchOptions): Promise<void> {
  holdBackOptimiser();
  const hits = find(machine, await queryOf(text, options, machine.userHome), options.json);
  if (options.json) {
    await printJsonArray(hits);
    return print('\n');
  }
  let count = 0;
  for await (const { agent, id, title, snippet } of hits) {
    const shown = title?.includes(snippet.replaceAll('…', ''))
      ? title
      : [title, snippet].filter(Boolean).join(': ');
    await print(`${printable(`${agent.padEnd(6)}  ${id}  ${shown}`)}\n`);
    count++;
  }
  await print(count === 0 ? 'No conversation matches.\n' : '');
}

async function queryOf(
  text: string,
  { project, agent, since, file }: SearchOptions,
  userHome: string,
): Promise<Query> {
  const refusal = refusalOf({ text, file });
  if (refusal) throw new WrongUsage(refusal);
  const start = since === undefined ? undefined : parseSince(since, new Date());
  if (start && !start.ok) throw new WrongUsage(start.reason);
  return {
    text,
    agent,
    since: start?.value,
    project: project && expandHome(unquote(project), userHome),
    file: file && (await fileMeantBy(expandHome(unquote(file), userHome))),
  };
}

/** A path that leads nowhere from here is taken for the end of one. */
async function fileMeantBy(typed: string): Promise<string> {
  const isFromHere = /^\.\.?([\\/]|$)/.test(typed) || (await exists(typed).catch(() => false));
  return isFromHere ? resolve(typed) : typed;
}

async function* find(machine: Machine, query: Query, json = false): AsyncGenerator<Found> {
  // A line of JSON ends only with the next hit, so progress would be written over it.
  const onProgress =
    json && process.stdout.isTTY
      ? undefined
      : (done: number, total: number): void =>
          showProgress(`Reading conversations for the first time: ${done} of ${total}`);
  for await (const { session, kind, snippet } of openSearch(machine).find(query, {
    onProblem: warn,
    onProgress,
  })) {
    const { home, transcript, title = null, cwd = null } = session;
    const updatedAt = new Date(updatedAtOf(session)).toISOString();
    const { before, match, after } = snippet;
    yield {
      agent: home.agent,
      id: transcript.id,
      title,
      cwd,
      updatedAt,
      foundIn: kind,
      snippet: before + match + after,
    };
  }
}
