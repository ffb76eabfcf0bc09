// `npm run check`. ESLint is slow and uses one core, so the others run beside it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import process from 'node:process';

const LINES = ['eslint .', 'tsc && depcruise extension shared webview test && prettier --check .'];

const ends = await Promise.all(
  LINES.map((line) => once(spawn(line, { shell: true, stdio: 'inherit' }), 'exit')),
);
process.exitCode = ends.every(([code]) => code === 0) ? 0 : 1;
