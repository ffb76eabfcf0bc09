// Faults at Node's own calls, since a real one takes privileges, and root is refused nothing.
// Import this first: libraries take hold of these calls as they load.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished } from 'vitest';

export type Refusal = 'ENOSPC' | 'EROFS' | 'EACCES';

const state: {
  folder?: string;
  code?: Refusal;
  freeBytes?: number;
  watchCode?: string;
  unlisted?: { folder: string; code: string };
} = {};
const paths = new Map<number, string>();

const failure = (code: string, syscall: string) =>
  Object.assign(new Error(`${code}: ${syscall}`), { code, syscall });
const isStricken = (path: unknown) => state.folder !== undefined && String(path).startsWith(state.folder);

function intercept(
  owner: object,
  name: string,
  call: (real: (...args) => unknown, ...args) => unknown,
): void {
  owner[name] = new Proxy(owner[name], { apply: (real, _, args) => call(real, ...args) });
}

/** A full disk still makes empty files, and fails when they are written. */
const refusesToOpen = (path: unknown, flags: unknown) =>
  isStricken(path) && /[wa]/.test(String(flags)) && state.freeBytes === undefined;

intercept(fs, 'open', (open, path, flags, ...rest) => {
  const done = rest.pop();
  if (refusesToOpen(path, flags)) return process.nextTick(done, failure(state.code, 'open'));
  return open(path, flags, ...rest, (error, descriptor) => {
    paths.set(descriptor, String(path));
    done(error, descriptor);
  });
});

intercept(fs, 'write', (write, descriptor, data, ...rest) => {
  if (!isStricken(paths.get(descriptor))) return write(descriptor, data, ...rest);
  const done = rest.at(-1);
  if (!state.freeBytes) return process.nextTick(done, failure(state.code, 'write'));
  // As the system does, it takes what fits and reports no error.
  const fitting = Buffer.from(data).subarray(0, state.freeBytes);
  state.freeBytes -= fitting.length;
  return write(descriptor, fitting, (error, written) => done(error, written, data));
});

intercept(fs, 'mkdir', (mkdir, path, ...rest) =>
  refusesToOpen(path, 'w')
    ? process.nextTick(rest.at(-1), failure(state.code, 'mkdir'))
    : mkdir(path, ...rest),
);

intercept(fs.promises, 'open', (open, path, flags, ...rest) =>
  refusesToOpen(path, flags) ? Promise.reject(failure(state.code, 'open')) : open(path, flags, ...rest),
);

intercept(fs, 'readdirSync', (readdir, path, ...rest) => {
  if (path === state.unlisted?.folder) throw failure(state.unlisted.code, 'scandir');
  return readdir(path, ...rest);
});

intercept(fs, 'watch', (watch, ...args) => {
  if (state.watchCode) throw failure(state.watchCode, 'watch');
  return watch(...args);
});

syncBuiltinESMExports();

function impose(fault: typeof state): () => void {
  Object.assign(state, fault);
  const mend = () => Object.keys(fault).forEach((key) => delete state[key]);
  onTestFinished(mend);
  return mend;
}

/** Each returns the way to mend it. */
export const refuseWrites = (folder: string, code: Refusal) => impose({ folder, code });
export const leaveFree = (folder: string, freeBytes: number) => impose({ folder, code: 'ENOSPC', freeBytes });
export const refuseListing = (folder: string, code: 'EACCES' | 'EMFILE') =>
  impose({ unlisted: { folder, code } });
export const exhaustWatches = (watchCode: 'ENOSPC' | 'EMFILE') => impose({ watchCode });
