import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import * as l10n from '@vscode/l10n';
import { messageOf } from './errors';
import { isFile } from './files';

/** The module needs no flag from 22.13, but only this version opens the URIs that keep it from writing. */
const OLDEST_NODE = '22.15';
const RETRY_DELAYS_MS = [10, 50, 200];
/** SQLITE_BUSY, _READONLY, _CANTOPEN and _PROTOCOL: all are seen while the owner opens or closes. */
const PASSING_FAILURES = [5, 8, 14, 15];

export type SqlValue = string | number;
export type DatabaseRow = Readonly<Record<string, unknown>>;

/** One consistent state of a database. */
export interface DatabaseCopy {
  all(sql: string, ...values: readonly SqlValue[]): DatabaseRow[];
  /** None if there is no such table. */
  columnsOf(table: string): string[];
}

/** The part of `node:sqlite` that is used, which Node 20's types lack. */
interface Connection {
  exec(sql: string): void;
  prepare(sql: string): {
    setReadBigInts(on: boolean): void;
    all(...values: readonly SqlValue[]): DatabaseRow[];
  };
  close(): void;
}
type Driver = new (location: string, options: { readOnly: true }) => Connection;

class Overtaken extends Error {}

/**
 * Reads another program's database and leaves no trace beside it. Undefined if there is none.
 * `read` blocks the process, so it must be short, and it may be run again.
 */
export async function readDatabase<Result>(
  file: string,
  read: (snapshot: DatabaseCopy) => Result,
): Promise<Result | undefined> {
  for (let attempt = 0; ; attempt++) {
    if (!(await isFile(file))) return undefined;
    const driver = loadDriver(file);
    try {
      return readOnce(driver, file, read);
    } catch (cause) {
      const delay = RETRY_DELAYS_MS[attempt];
      if (delay === undefined || !mayPass(cause)) {
        throw new Error(l10n.t('{0} could not be read: {1}', file, messageOf(cause)), { cause });
      }
      await sleep(delay);
    }
  }
}

export function placeholders(values: readonly SqlValue[]): string {
  return values.map(() => '?').join(', ');
}

/** Loaded late, since older runtimes lack it. */
function loadDriver(file: string): Driver {
  const { node } = process.versions;
  let cause: unknown;
  // Node 22 warns that it is experimental, which would follow the output of every command.
  const emitWarning = Reflect.get(process, 'emitWarning');
  process.emitWarning = () => undefined;
  try {
    if (node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) {
      return (createRequire(process.execPath)('node:sqlite') as { DatabaseSync: Driver }).DatabaseSync;
    }
  } catch (error) {
    cause = error;
  } finally {
    process.emitWarning = emitWarning;
  }
  const message = l10n.t(
    'Reading {0} needs a newer editor or Node: {1} or later, with SQLite. This is Node {2}.',
    file,
    OLDEST_NODE,
    node,
  );
  throw new Error(message, { cause });
}

/**
 * `readOnly` alone still creates the -wal and -shm files, and writes to the latter. Without a log
 * the main file is complete, so it is read unlocked, and the result is dropped if a writer came.
 */
function readOnce<Result>(driver: Driver, file: string, read: (snapshot: DatabaseCopy) => Result): Result {
  const uri = pathToFileURL(file).href.replace(/^file:\/\/(?!\/)/, 'file:////');
  const before = stateAtRest(file);
  if (before === undefined) return connect(driver, `${uri}?readonly_shm=1`, read);

  const refuseIfOvertaken = (): void => {
    if (stateAtRest(file) !== before) throw new Overtaken(l10n.t('it kept changing'));
  };
  try {
    return connect(driver, `${uri}?immutable=1`, read);
  } finally {
    // After a failure too: a checkpoint under way looks like corruption.
    refuseIfOvertaken();
  }
}

/** Undefined while a log holds changes. Synchronous, to leave a writer no time before the opening. */
function stateAtRest(file: string): string | undefined {
  const [main, ...logs] = [file, `${file}-wal`, `${file}-journal`].map((path) =>
    statSync(path, { throwIfNoEntry: false }),
  );
  return logs.some((log) => log?.size) ? undefined : [main?.ino, main?.size, main?.mtimeMs].join();
}

function connect<Result>(driver: Driver, uri: string, read: (snapshot: DatabaseCopy) => Result): Result {
  const connection = new driver(uri, { readOnly: true });
  const all: DatabaseCopy['all'] = (sql, ...values) => {
    const statement = connection.prepare(sql);
    // Otherwise one huge integer fails the whole query.
    statement.setReadBigInts(true);
    return statement.all(...values).map(withPlainNumbers);
  };
  try {
    connection.exec('BEGIN');
    return read({
      all,
      columnsOf: (table) =>
        all('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => String(name)),
    });
  } finally {
    connection.close();
  }
}

function withPlainNumbers(row: DatabaseRow): DatabaseRow {
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, typeof value === 'bigint' ? Number(value) : value]),
  );
}

function mayPass(error: unknown): boolean {
  if (error instanceof Overtaken) return true;
  // The low byte of an extended result code is the primary one.
  return (
    error instanceof Error && 'errcode' in error && PASSING_FAILURES.includes(Number(error.errcode) & 0xff)
  );
}
