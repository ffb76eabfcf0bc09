// A second process for lock.test.ts. Usage: lockUser.ts FILE hold|exit|count
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { withLock } from '../../../extension/system/lock';

const [file = '', task] = process.argv.slice(2);

async function waitForWord(): Promise<void> {
  console.log('ready');
  await once(process.stdin.resume(), 'end');
}

if (task === 'hold') {
  await withLock(file, waitForWord);
} else if (task === 'exit') {
  await withLock(file, () => waitForWord().then(() => process.exit()));
} else {
  await waitForWord();
  for (let turn = 0; turn < 50; turn++) {
    await withLock(file, async () => writeFile(file, String(Number(await readFile(file, 'utf8')) + 1)));
  }
}
