import { win32 } from 'node:path';

/** By full path, since Windows looks for a bare name in the current folder first. */
function inWindowsFolder(...path: string[]): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', ...path);
}

export const POWERSHELL = inWindowsFolder('System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe');
export const REG = inWindowsFolder('System32', 'reg.exe');
export const EXPLORER = inWindowsFolder('explorer.exe');
export const TASKKILL = inWindowsFolder('System32', 'taskkill.exe');
export const WEVTUTIL = inWindowsFolder('System32', 'wevtutil.exe');
export const WSL = inWindowsFolder('System32', 'wsl.exe');
