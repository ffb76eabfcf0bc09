import { percentOf, type Quota, windowInWords } from '../../shared/quota';
import { type Amount, type Grouping, totalOf, type UsageRow } from '../../shared/usage';
import { labelOfAgent } from '../agents';
import { readQuotas } from '../sessions/quota/readQuotas';
import { localTimeOf } from '../system/calendar';
import { messageOf } from '../system/errors';
import { formatJson } from '../system/json';
import { parseSince } from '../system/since';
import { rowsOf, type Titles } from '../usage/rows';
import type { Machine } from './machine';
import { print, showProgress, warn, WrongUsage } from './output';
import { formatTable } from './table';

export interface UsageOptions {
  readonly json?: boolean;
  readonly since?: string;
  readonly by: Grouping;
}

/** A millionth of a dollar. Sharing out a cost leaves more digits than that. */
const COST_DIGITS = 6;

export async function showUsage(machine: Machine, { json, since, by }: UsageOptions): Promise<void> {
  const start = since === undefined ? ({ ok: true, value: 0 } as const) : parseSince(since, new Date());
  if (!start.ok) throw new WrongUsage(start.reason);
  showProgress('Counting…');
  const { cells, problems } = await machine.history.countUsage({
    spans: [{ since: start.value, step: 'day' }],
  });
  problems.forEach(warn);
  const rows = await rowsOf(
    cells.flat(),
    by,
    by === 'session' && !json ? await titlesIn(machine) : new Map(),
  );
  const quotas = await readQuotas(machine.history.homes(), machine.dataFolder, (error) =>
    warn(messageOf(error)),
  );
  if (json) await print(formatJson({ rows: rows.map(asJson), quotas: quotas.map(quotaAsJson) }));
  else await print(asTable(rows, by) + quotasAsTable(quotas));
}

async function titlesIn({ history }: Machine): Promise<Titles> {
  const { sessions } = await history.list();
  return new Map(sessions.map(({ transcript, title }) => [transcript.id, title]));
}

/** The fields of these two are a promise to scripts. */
function asJson({ key, input, output, cacheRead, cacheWrite, cost }: UsageRow): object {
  return { key, input, output, cacheRead, cacheWrite, cost: cost && Number(cost.toFixed(COST_DIGITS)) };
}

function quotaAsJson({
  agent,
  configFolder,
  name,
  windowMinutes,
  usedPercent,
  resetsAt,
  seenAt,
}: Quota): object {
  const times = { resetsAt: resetsAt === null ? null : new Date(resetsAt), seenAt: new Date(seenAt) };
  return { agent, configFolder, name, windowMinutes, usedPercent, ...times };
}

function quotasAsTable(quotas: readonly Quota[]): string {
  if (quotas.length === 0) return '';
  const lines = quotas.map((quota) => [
    labelOfAgent(quota.agent).label,
    quota.configFolder,
    windowInWords(quota),
    `${percentOf(quota)}%`.padStart(4),
    quota.resetsAt === null ? '' : localTimeOf(quota.resetsAt),
    localTimeOf(quota.seenAt),
  ]);
  return `\n${formatTable([['QUOTA', 'CONFIG FOLDER', 'WINDOW', 'USED', 'RESETS', 'READ'], ...lines], { 1: 'path' })}`;
}

function asTable(rows: readonly UsageRow[], by: Grouping): string {
  if (rows.length === 0) return 'No usage is on record.\n';
  const total = totalOf(rows);
  const hasCost = total.cost !== undefined;
  const figuresOf = ({ input, output, cacheWrite, cacheRead, cost, lacksCost }: Amount): string[] => [
    ...[input, output, cacheWrite, cacheRead].map((count) => count.toLocaleString('en')),
    ...(hasCost ? [cost === undefined ? '' : `$${cost.toFixed(2)}${lacksCost ? '+' : ' '}`] : []),
  ];
  const headings = ['INPUT', 'OUTPUT', 'CACHE WRITE', 'CACHE READ', ...(hasCost ? ['COST '] : [])];
  const figures = [headings, ...[...rows, total].map(figuresOf)];
  const widths = headings.map((_, at) =>
    figures.reduce((most, line) => Math.max(most, line[at]?.length ?? 0), 0),
  );
  const names =
    by === 'session'
      ? [['TITLE', 'ID'], ...rows.map(({ key, label }) => [label === key ? '' : label, key]), ['Total', '']]
      : [by.toUpperCase(), ...rows.map(({ label }) => label), 'Total'].map((name) => [name]);
  const lines = figures.map((line, row) => [
    ...(names[row] ?? []),
    ...line.map((text, at) => text.padStart(widths[at] ?? 0)),
  ]);
  const footnote = hasCost && total.lacksCost ? '+ No cost is recorded for some of these tokens.\n' : '';
  return formatTable(lines, { 0: 'text' }) + footnote;
}
