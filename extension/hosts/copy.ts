import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import * as l10n from '@vscode/l10n';
import { readBuild } from '../system/bundle/copy';
import { lastWordsOf, problemOfMissing } from './problems';
import { type Caller, pipeTo } from './transport';
import { MISSING, NODE_ON_INPUT } from './transport/scripts';

const COPY_MS = 5 * 60_000;
const KEPT_CHARACTERS = 1000;

/** It is whole or does not parse, so a copy that is cut off changes nothing there. */
const scriptWith = (packed: string): string => `{
  const [fs, path] = [require('fs'), require('path')];
  const folder = fs.mkdtempSync(path.join(require('os').tmpdir(), 'ai-workspace-'));
  try {
    for (const [name, mode, bytes] of JSON.parse(require('zlib').gunzipSync(Buffer.from('${packed}', 'base64')))) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), bytes, { encoding: 'latin1', mode });
    }
    const args = [path.join(folder, 'cli.cjs'), 'install-command'];
    process.exitCode = require('child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status === 0 ? 0 : 1;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}`;

/** Installs this build's command on a host, as the editor does here: in `~/.local/bin` and the data folder. */
export async function copyCommandTo(
  host: string,
  caller: Caller & { readonly bundleFolder: string },
  signal?: AbortSignal,
): Promise<void> {
  const files = (await readBuild(caller.bundleFolder)).map(({ name, mode, bytes }) => [
    name.replaceAll('\\', '/'),
    mode,
    bytes.toString('latin1'),
  ]);
  const packed = (await promisify(gzip)(JSON.stringify(files))).toString('base64');
  const { input, output, ended, kill } = await pipeTo(host, NODE_ON_INPUT, caller);
  const timer = setTimeout(kill, COPY_MS);
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  let printed = '';
  output
    .setEncoding('utf8')
    .on('data', (text: string) => (printed = (printed + text).slice(-KEPT_CHARACTERS)));
  input.end(scriptWith(packed));
  const { code, stderr } = await ended;
  clearTimeout(timer);
  if (signal?.aborted) return;
  if (printed.includes(MISSING)) throw problemOfMissing(host, '');
  if (code !== 0)
    throw new Error(l10n.t('The command could not be copied to {0}. {1}', host, lastWordsOf(stderr)));
}
