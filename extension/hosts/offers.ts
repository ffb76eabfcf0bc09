import { hostOfDistribution, isSameHostName } from './names';
import { namesInSshConfig } from './sshConfig';
import type { Caller } from './transport';
import { listDistributions, wslWith } from './transport/wsl';

/** The hosts that the user could add. Finding them connects to none. */
export async function hostsOnOffer(caller: Caller, added: readonly string[]): Promise<string[]> {
  const { userHome, platform, env } = caller;
  const distributions = platform === 'win32' ? await listDistributions(wslWith(env), 'all') : [];
  return [...(await namesInSshConfig(userHome)), ...distributions.map(hostOfDistribution)].filter(
    (name) => !added.some((each) => isSameHostName(each, name)),
  );
}
