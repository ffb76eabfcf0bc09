import { execFile } from 'node:child_process';
import { rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { copyBuild } from '../system/bundle/copy';
import { digestOf } from '../system/digest';
import { unlessMissing } from '../system/errors';
import { isFile, isFolder, listFolder, makePrivateFolder, readText, replaceFile } from '../system/files';
import { tryParseJson } from '../system/json';
import { AS_NODE } from '../system/runtime';
import type { Command } from '../system/shells';
import { backgroundScriptOf } from './paths';
import type { Holder, UnseenStart } from './port';
import { DETACH_KEY_FLAG, programIn, SAVED_NODE_OPTIONS, UNSEEN } from './programs';
import type { HolderRecord } from './record';
import { holderOf, recordSchema } from './records';
import { attachScript, backgroundScript, type Installation, shimScript } from './scripts';

/** A shim's line stays in the shell's history, where a user may run it again. */
const SHIM_KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** The ways to run a holder and its client, from a copy of the build that no update touches. */
export class HolderCommands {
  #build: Promise<string> | undefined;

  constructor(
    private readonly dataFolder: string,
    private readonly bundleFolder: string,
  ) {}

  async throughHolder(command: Command): Promise<Command> {
    const { executable } = command;
    const installation = await this.#install();
    const shim = await this.#shim(basename(executable), (folder) =>
      shimScript(installation, executable, folder),
    );
    // PATH cannot name a folder that has a colon.
    const isByName = !executable.includes('/') && !dirname(shim).includes(':');
    return isByName ? { ...command, pathFirst: dirname(shim) } : { ...command, executable: shim };
  }

  async attach({ id, build }: HolderRecord, detachKey: boolean): Promise<Command> {
    const installation = (await isFile(programIn(build, 'client')))
      ? { dataFolder: this.dataFolder, build, runtime: process.execPath }
      : await this.#install();
    const executable = await this.#shim('attach', () => attachScript(installation));
    return { executable, args: detachKey ? [id, DETACH_KEY_FLAG] : [id], env: {} };
  }

  async start({ terminalId, executable, args, cwd, env: own }: UnseenStart): Promise<Holder> {
    // Node would blame the runtime for it.
    if (!(await isFolder(cwd))) throw new Error(l10n.t('There is no folder {0}.', cwd));
    const { dataFolder, build, runtime } = await this.#install();
    const nodeVariables = { ...AS_NODE, NODE_OPTIONS: undefined, [SAVED_NODE_OPTIONS]: own.NODE_OPTIONS };
    const env = { ...own, ...nodeVariables, TERM: 'xterm-256color', PWD: cwd };
    const words = [programIn(build, 'launcher'), dataFolder, terminalId, UNSEEN, executable, ...args];
    // The error's own message has the arguments, which can hold a key.
    const said = await new Promise<string>((resolve) => {
      execFile(runtime, words, { cwd, env }, (error, stdout) =>
        resolve(stdout.trim() || String(error?.code)),
      );
    });
    const record = tryParseJson(recordSchema, said);
    if (!record) throw new Error(l10n.t('The agent could not be started without a terminal: {0}', said));
    return holderOf(record);
  }

  setBackgroundPeer(command: Command): Promise<void> {
    return ensureScript(backgroundScriptOf(this.dataFolder), backgroundScript(command));
  }

  /** The copy is remembered, since an update may delete the bundle under a running window. */
  async #install(): Promise<Installation> {
    this.#build = this.#copyUnless(this.#build);
    return { dataFolder: this.dataFolder, build: await this.#build, runtime: process.execPath };
  }

  async #copyUnless(earlier: Promise<string> | undefined): Promise<string> {
    const build = await earlier?.catch(() => undefined);
    if (build === undefined || !(await isFile(programIn(build, 'holder'))))
      return copyBuild(this.bundleFolder, join(this.dataFolder, 'bin'));
    await markUsed(build);
    return build;
  }

  /** Its folder is named by its text, so two editors or builds never write different ones to one path. */
  async #shim(name: string, textIn: (folder: string) => string): Promise<string> {
    const shims = join(this.dataFolder, 'bin', 'shims');
    const folder = join(shims, digestOf(textIn(''), 8));
    await ensureScript(join(folder, name), textIn(folder));
    await markUsed(folder);
    for (const other of (await listFolder(shims)).map((each) => join(shims, each))) {
      const usedAt = (await unlessMissing(stat(other)))?.mtimeMs ?? Infinity;
      if (Date.now() - usedAt > SHIM_KEPT_MS) await rm(other, { recursive: true, force: true });
    }
    return join(folder, name);
  }
}

const markUsed = (folder: string): Promise<void> => utimes(folder, new Date(), new Date());

async function ensureScript(file: string, text: string): Promise<void> {
  if ((await readText(file)) === text) return;
  await makePrivateFolder(dirname(file));
  await replaceFile(file, text, 0o700);
}
