import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import type { CodeCache } from './codeCache';

/** In the bundle's folder. It holds all the code of the extension, the command line and their workers. */
export const CHUNKS_FOLDER = 'chunks';

type Require = (id: string) => unknown;
type Sources = ReadonlyMap<string, string>;
type Body = (exports: object, require: Require, module: object, __dirname: string) => void;

/**
 * Node's `require` for our chunks, with two differences. Compiled code is kept. And every chunk is read at the
 * start, though compiled only when it is needed, since an update may replace the folder under a running program.
 */
export class Chunks {
  readonly #sources: Sources;
  readonly #modules = new Map<string, { exports: object }>();

  constructor(
    private readonly bundleFolder: string,
    private readonly cache: Pick<CodeCache, 'compile'>,
    private readonly requireOther: Require,
  ) {
    const folder = join(bundleFolder, CHUNKS_FOLDER);
    // A worker that starts later gets these too, and so is of the same build.
    this.#sources = (getEnvironmentData(folder) as Sources | undefined) ?? readSources(folder);
    setEnvironmentData(folder, this.#sources);
  }

  load(name: string): unknown {
    const loaded = this.#modules.get(name);
    if (loaded) return loaded.exports;
    const [file, source] = [join(this.bundleFolder, CHUNKS_FOLDER, name), this.#sources.get(name)];
    if (source === undefined) throw new Error(`${file} is missing. Install AI Workspace again.`);
    const script = this.cache.compile(
      file,
      `(function (exports, require, module, __dirname) {\n${source}\n})`,
    );
    const module = { exports: {} };
    this.#modules.set(name, module);
    try {
      (script.runInThisContext() as Body)(module.exports, this.#require, module, this.bundleFolder);
    } catch (error) {
      this.#modules.delete(name);
      throw error;
    }
    return module.exports;
  }

  readonly #require: Require = (id) =>
    id.startsWith('./') ? this.load(basename(id)) : this.requireOther(id);
}

function readSources(folder: string): Sources {
  const names = readdirSync(folder).filter((name) => name.endsWith('.cjs'));
  return new Map(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}
