import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { ReportError } from '../system/errors';
import { Emitter } from '../system/events';
import { makePrivateFolder } from '../system/files';
import { escapeForJson } from '../system/json';
import { withLock } from '../system/lock';
import { printable } from '../system/printable';
import { coalesce, Queue } from '../system/scheduling';

/** The log for what concerns an agent or a worktree that is in no workspace. */
export const NO_WORKSPACE = 'other';

export const AuditEntry = z.object({
  at: z.iso.datetime(),
  event: z.string(),
  from: z.string().optional(),
  to: z.string().optional(),
  id: z.string().optional(),
  outcome: z.string().optional(),
  text: z.string(),
  files: z.array(z.string()).readonly().optional(),
  after: z.array(z.string()).readonly().optional(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

/** JSON leaves these as they are, and some readers break a line at them or reorder it. */
const UNESCAPED = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function lineOf(entry: AuditEntry): string {
  return `${JSON.stringify(entry).replace(UNESCAPED, escapeForJson)}\n`;
}

/** What an entry says, after its time and its parties. */
export function substanceOf({ outcome, text, files = [] }: AuditEntry): string {
  return [outcome && `${outcome}:`, text, files.length > 0 && `(${files.join(', ')})`]
    .filter(Boolean)
    .join(' ');
}

/** One line for people. */
export function describeEntry(workspaceName: string, entry: AuditEntry): string {
  const { at, event, from, to, id } = entry;
  const words = [
    at,
    `[${workspaceName}]`,
    event,
    id,
    [from, to].filter(Boolean).join(' → '),
    substanceOf(entry),
  ];
  return printable(words.filter(Boolean).join('  ')).replace(UNESCAPED, ' ');
}

/** Each workspace's record of who told whom what, as one JSON object a line. */
export class AuditLog {
  readonly #recorded = new Emitter<{ readonly workspaceId: string; readonly entry: AuditEntry }>();
  readonly onDidRecord = this.#recorded.event;
  readonly #turns = new Queue();
  /** Oldest first. */
  readonly #unwritten: { readonly workspaceId: string; readonly line: string }[] = [];

  constructor(
    private readonly dataFolder: string,
    private readonly reportError: ReportError,
  ) {}

  fileOf(workspaceId: string): string {
    return join(this.dataFolder, 'orch', workspaceId, 'audit.log');
  }

  /** Never rejects: what it records has happened, and must not be taken for a failure. */
  async record(workspaceId: string, fields: Omit<AuditEntry, 'at'>): Promise<void> {
    const entry = { at: new Date().toISOString(), ...fields };
    this.#unwritten.push({ workspaceId, line: lineOf(entry) });
    await this.flush();
    this.#recorded.fire({ workspaceId, entry });
  }

  /** Never rejects: what cannot be written waits for the next time, and holds back only its own log. */
  readonly flush = coalesce(async () => {
    const failed = new Set<string>();
    for (const each of [...this.#unwritten]) {
      if (failed.has(each.workspaceId)) continue;
      try {
        await this.append(each.workspaceId, each.line);
        this.#unwritten.splice(this.#unwritten.indexOf(each), 1);
      } catch (error) {
        failed.add(each.workspaceId);
        this.reportError(error);
      }
    }
  });

  /** With no text, it only makes sure that the file exists. */
  append(workspaceId: string, text = ''): Promise<void> {
    const file = this.fileOf(workspaceId);
    return this.#turns.run(() =>
      withLock(join(this.dataFolder, 'locks', `${workspaceId}.audit`), async () => {
        await makePrivateFolder(dirname(file));
        const log = await open(file, 'a+', 0o600);
        try {
          const { size } = await log.stat();
          const { buffer } = await log.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
          // A crash can leave half a line.
          await log.appendFile(buffer.toString() === '\n' ? text : `\n${text}`);
        } finally {
          await log.close();
        }
      }),
    );
  }
}
