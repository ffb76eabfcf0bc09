import type { ProcessInfo } from '../port';
import { unreadableAnswer, type RunQuery } from '../query';
import type { ProcessRow } from '../table';

/** `  501   1 Ss   Tue Mar  3 09:15:02 2026   Code Helper` */
const INFO_LINE = /^ *(\d+) +(\d+) +(\S+) +\w{3} (\w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;
const ARGS_LINE = /^ *(\d+) +(.+)$/gm;

export async function listProcesses(run: RunQuery): Promise<ProcessRow[]> {
  // One option per column: on FreeBSD all that follows an `=` is the heading.
  const ps = (...columns: string[]): Promise<string> =>
    run({ program: 'ps', args: ['-A', '-ww', ...columns.flatMap((column) => ['-o', `${column}=`])] });

  // A name and the arguments can both hold spaces, so each must be the last column of a listing.
  const [infoText, argsText] = await Promise.all([
    ps('pid', 'ppid', 'stat', 'lstart', 'ucomm'),
    ps('pid', 'args'),
  ]);
  const infos = parseInfos(infoText);
  if (infos.length === 0) throw unreadableAnswer('ps');
  const commandLines = parseCommandLines(argsText);
  return infos.map((info) => ({ info, commandLine: commandLines.get(info.pid) }));
}

function parseInfos(text: string): ProcessInfo[] {
  return [...text.matchAll(INFO_LINE)]
    .filter(([, , , state = '']) => !state.startsWith('Z'))
    .map(([, pid, parentPid, , started = '', name = '']) => ({
      pid: Number(pid),
      parentPid: Number(parentPid),
      start: Date.parse(`${started} UTC`),
      name: name.trim(),
    }));
}

function parseCommandLines(text: string): Map<number, string[]> {
  return new Map(
    [...text.matchAll(ARGS_LINE)].map(([, pid, args = '']) => [Number(pid), args.trim().split(/ +/)]),
  );
}

/** Undefined where the system withholds it, as macOS does for Apple's own programs. */
export async function readEnvironment(
  run: RunQuery,
  pid: number,
  platform: NodeJS.Platform,
): Promise<Record<string, string> | undefined> {
  const ps = async (...flags: string[]): Promise<string> =>
    (
      await run({
        program: 'ps',
        args: [...flags, '-ww', '-o', 'command=', '-p', String(pid)],
        noMatchCode: 1,
      })
    ).trim();
  const [args, both] = await Promise.all([ps(), ps(platform === 'darwin' ? '-E' : '-e')]);
  // macOS prints the variables after the arguments, and the BSDs before them.
  const text = both.startsWith(args)
    ? both.slice(args.length)
    : both.endsWith(args) && both.slice(0, -args.length);
  // Nothing but the next name marks where a value ends.
  const entries = Array.from(` ${text || ''}`.matchAll(/ ([A-Za-z_]\w*)=(.*?)(?= [A-Za-z_]\w*=| ?$)/gs));
  return entries.length > 0
    ? Object.fromEntries(entries.map(([, name = '', value = '']) => [name, value]))
    : undefined;
}
