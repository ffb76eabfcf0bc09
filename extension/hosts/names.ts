import * as z from 'zod';

const WSL_PREFIX = 'wsl:';

/** What `ssh` takes, such as `build` or `me@10.0.0.7`, or `wsl:Ubuntu`. Nothing in it can be an option or reach a shell. */
export const HostName = z
  .string()
  .trim()
  .max(90)
  .overwrite((name) => name.replace(/^wsl:\s*/i, WSL_PREFIX))
  .regex(
    /^(wsl:\w[\w.-]*|(\w[\w.@-]*@)?(\w[\w.+-]*|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*))$/,
    'Expected a name of your ssh config, user@host or wsl:Distribution. A port belongs in the ssh config',
  );

/** Undefined for a host that ssh reaches. */
export function distributionOf(host: string): string | undefined {
  return host.startsWith(WSL_PREFIX) ? host.slice(WSL_PREFIX.length) : undefined;
}

export function hostOfDistribution(distribution: string): string {
  return WSL_PREFIX + distribution;
}

export function isSameHostName(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

/** What the editor's remote extensions call a host. */
export function authorityOf(host: string): string {
  const distribution = distributionOf(host);
  if (distribution !== undefined) return `wsl+${distribution}`;
  // An address loses its capitals, and a colon would begin a port. Remote-SSH then spells the host as JSON in hex.
  if (!/[A-Z:]/.test(host)) return `ssh-remote+${host}`;
  const [, user, hostName] = /^(?:(.*)@)?(.*)$/.exec(host) ?? [];
  return `ssh-remote+${Buffer.from(JSON.stringify({ hostName, user })).toString('hex')}`;
}
