import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { AuditRow } from '../../shared/teams';
import { AuditEntry, substanceOf } from '../messages/auditLog';
import { type ReportError, unlessMissing } from '../system/errors';
import { linesIn, readBlocks, recordIn } from '../system/lines';
import { paced } from '../system/pace';
import { shortened } from '../system/text';

export const AUDIT_ROWS = 500;
const TEXT_LENGTH = 500;

export interface NamedLog {
  readonly workspace: string;
  readonly file: string;
}

interface StampedLog extends NamedLog {
  readonly size: number;
  readonly modifiedAt: number;
}

/** The newest entries of several audit logs. Each is read from its end, and only as far as can be shown. */
export class RecentAudit {
  #logs: readonly StampedLog[] = [];
  #rows: readonly AuditRow[] = [];

  constructor(private readonly reportError: ReportError) {}

  /** Newest first. */
  get rows(): readonly AuditRow[] {
    return this.#rows;
  }

  async read(named: readonly NamedLog[]): Promise<void> {
    const stamping = named.map(async (log) => {
      const stats = await unlessMissing(stat(log.file)).catch(this.reportError);
      return stats ? [{ ...log, size: stats.size, modifiedAt: stats.mtimeMs }] : [];
    });
    const logs = (await Promise.all(stamping)).flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
    if (isDeepStrictEqual(logs, this.#logs)) return;

    let rows: AuditRow[] = [];
    const pace = paced();
    for (const log of logs) {
      await pace();
      const newer = await rowsAfter(log, rows[AUDIT_ROWS - 1]?.at).catch(this.reportError);
      rows = [...rows, ...(newer ?? [])].sort((a, b) => b.at - a.at).slice(0, AUDIT_ROWS);
    }
    [this.#logs, this.#rows] = [logs, rows];
  }
}

async function rowsAfter({ workspace, file }: NamedLog, time = -Infinity): Promise<AuditRow[]> {
  const rows: AuditRow[] = [];
  for await (const block of readBlocks(file, { backwards: true })) {
    for (const line of [...linesIn(block)].reverse()) {
      const entry = recordIn(AuditEntry, line);
      if (!entry) continue;
      const { event, from, to, id } = entry;
      const at = Date.parse(entry.at);
      if (at <= time || rows.length === AUDIT_ROWS) return rows;
      const text = shortened(substanceOf(entry), TEXT_LENGTH);
      rows.push({ key: `${file} ${line.offset}`, workspace, at, event, from, to, id, text });
    }
  }
  return rows;
}
