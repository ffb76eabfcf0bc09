/** Runs the command after it in a cgroup of its own, under the same pid. */
export const IN_OWN_SCOPE = ['systemd-run', '--user', '--scope', '--quiet', '--collect', '--'];

/**
 * Whether a process with this /proc/self/cgroup belongs to the user's systemd, as a desktop's editor does. One in
 * an SSH login does not, and must stay out: the user's systemd ends with the last login, and its scopes with it.
 */
export function isUnderUserManager(cgroups: string): boolean {
  return /^\d+:(name=systemd)?:.*\/user@\d+\.service\//m.test(cgroups);
}
