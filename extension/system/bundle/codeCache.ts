import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';

/** Long enough for a window to have run what it runs at every start. */
const SAVE_DELAY_MS = 10_000;
const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_DAYS = 14;
const CHECKSUM_BYTES = 32;

interface Compiled {
  readonly file: string;
  readonly source: string;
  readonly script: Script;
}

/**
 * Keeps what V8 has compiled of each chunk, in the data folder. It is saved after the code has run, so it has the
 * functions that were called. Node's own cache needs Node 22, and would be turned on for every extension of the host.
 * A cache that cannot be read or written costs time and nothing else.
 */
export class CodeCache {
  readonly #folder: string;
  readonly #prefix: string;
  readonly #unsaved: Compiled[] = [];

  constructor(
    private readonly dataFolder: string,
    program: string,
  ) {
    this.#folder = join(dataFolder, 'cache', 'code');
    this.#prefix = `${program}-${process.versions.v8}-${process.arch}-`;
    process.once('exit', () => this.save());
  }

  /** The first line of `source` is not the chunk's own. */
  compile(chunk: string, source: string): Script {
    const file = join(this.#folder, `${this.#prefix}${basename(chunk, '.cjs')}.bin`);
    const kept = read(file, source);
    const script = new Script(source, { filename: chunk, lineOffset: -1, cachedData: kept?.code });
    // Saving it again adds the functions that other commands call, and shows that it is in use.
    if (!kept || script.cachedDataRejected || ageOf(kept.savedAt) > DAY_MS) {
      if (this.#unsaved.push({ file, source, script }) === 1)
        setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
    }
    return script;
  }

  save(): void {
    const due = this.#unsaved.splice(0);
    // A command that stores nothing else leaves nothing behind.
    if (due.length === 0 || !existsSync(this.dataFolder)) return;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      for (const compiled of due) write(compiled);
      for (const file of readdirSync(this.#folder).map((name) => join(this.#folder, name)))
        if (ageOf(statSync(file).mtimeMs) > KEPT_DAYS * DAY_MS) rmSync(file);
    } catch {
      // The next start compiles again.
    }
  }
}

const ageOf = (time: number): number => Math.abs(Date.now() - time);

/** V8 compares only the source's length, and would crash on damaged code. */
function checksumOf(source: string, code: Buffer): Buffer {
  return createHash('sha256').update(source).update(code).digest();
}

function read(file: string, source: string): { readonly code: Buffer; readonly savedAt: number } | undefined {
  try {
    const bytes = readFileSync(file);
    const [checksum, code] = [bytes.subarray(0, CHECKSUM_BYTES), bytes.subarray(CHECKSUM_BYTES)];
    return checksum.equals(checksumOf(source, code)) ? { code, savedAt: statSync(file).mtimeMs } : undefined;
  } catch {
    return undefined;
  }
}

/** In place: whoever reads half of it finds the checksum wrong. */
function write({ file, source, script }: Compiled): void {
  const code = script.createCachedData();
  writeFileSync(file, Buffer.concat([checksumOf(source, code), code]), { mode: 0o600 });
}
