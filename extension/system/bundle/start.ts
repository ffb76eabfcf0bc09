// The whole of dist/extension.cjs, dist/cli.cjs and each worker's file: it runs the chunk that has its own name.
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { dataFolderOf } from '../paths';
import { Chunks } from './chunks';
import { CodeCache } from './codeCache';

const program = basename(__filename, '.cjs');
const cache = new CodeCache(dataFolderOf(process.env, homedir()), program);

export default new Chunks(__dirname, cache, require).load(`${program}.cjs`);
