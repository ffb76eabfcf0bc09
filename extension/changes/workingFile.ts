import { isUtf8 } from 'node:buffer';
import { readFileSync, type Stats, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import * as l10n from '@vscode/l10n';
import { isMissing } from '../system/errors';

const MAX_FILE_MB = 32;

export interface Content {
  readonly text: string;
  readonly mode: number;
}

export interface WorkingFile extends Content {
  /** 0 where the file system does not say. */
  readonly bornAt: number;
}

/** Synchronous, as with thousands of files the thread pool would cost more than the reading. */
function statWorking(path: string): Stats | undefined {
  try {
    // A transcript may come from another platform, whose paths would be taken from our own folder.
    return isAbsolute(path) ? statSync(path) : undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Undefined if there is none. It throws, in words that follow the file's name, unless every byte survives as text. */
export function readWorking(path: string): WorkingFile | undefined {
  const stats = statWorking(path);
  if (!stats || stats.isDirectory()) return undefined;
  if (!stats.isFile()) throw new Error(l10n.t('it is not a file'));
  refuseLarge(stats.size);
  return { text: textIn(readFileSync(path)), mode: stats.mode & 0o7777, bornAt: stats.birthtimeMs };
}

/** Null if it cannot be read. */
export function tryReadWorking(path: string): WorkingFile | undefined | null {
  try {
    return readWorking(path);
  } catch {
    return null;
  }
}

export function textIn(bytes: Buffer): string {
  refuseLarge(bytes.length);
  if (!isUtf8(bytes)) throw new Error(l10n.t('it is not UTF-8 text'));
  return bytes.toString();
}

function refuseLarge(bytes: number): void {
  if (bytes > MAX_FILE_MB * 1024 * 1024)
    throw new Error(l10n.t('it is over the limit of {0} MB', MAX_FILE_MB));
}
