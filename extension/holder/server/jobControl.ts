/** The shell sends this to the holder when the agent has stopped. SIGCONT to the shell then continues both. */
export const STOPPED_SIGNAL = 'SIGUSR2';

/**
 * The system discards Ctrl+Z in a process group that no shell looks after, and Claude 2.1 then waits for ever.
 * So the agent is the one job of this script. The subshell stops the script before it tells the holder, so that
 * the holder's SIGCONT cannot come too early. It recurses, since bash leaves a loop when a job stops.
 */
export const JOB_SCRIPT = [
  'set -m',
  'after() { [ "$1" -gt 128 ] && kill -0 %% 2>/dev/null || exit "$1"',
  '(kill -STOP $$; kill -USR2 $PPID)',
  'fg >/dev/null',
  'after $?; }',
  '"$@"',
  'after $?',
].join('; ');
