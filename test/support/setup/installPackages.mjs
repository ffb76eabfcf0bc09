// Runs `npm ci` unless node_modules already matches package-lock.json.
// It runs before anything is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { fileURLToPath } from 'node:url';

const root = path.resolve(fileURLToPath(import.meta.url), '../../../..');

/** @returns {Record<string, { version?: string, integrity?: string, optional?: boolean }>} by folder */
function packagesIn(lockFile) {
  const { packages } = JSON.parse(readFileSync(path.join(root, lockFile), 'utf8'));
  delete packages['']; // the project itself
  return packages;
}

function isUpToDate() {
  let wanted, installed;
  try {
    wanted = packagesIn('package-lock.json');
    installed = packagesIn('node_modules/.package-lock.json'); // npm's record of a finished install
  } catch {
    return false;
  }

  // npm leaves out optional packages that are meant for other platforms.
  const nothingMissing = Object.entries(wanted).every(
    ([folder, { optional }]) => optional || folder in installed,
  );
  const nothingStale = Object.entries(installed).every(
    ([folder, { version, integrity }]) =>
      version === wanted[folder]?.version &&
      integrity === wanted[folder]?.integrity &&
      existsSync(path.join(root, folder)),
  );
  return nothingMissing && nothingStale;
}

if (!isUpToDate()) {
  // Through a shell, because npm is a .cmd file on Windows.
  const { status } = spawnSync('npm ci --include=dev', { cwd: root, shell: true, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
