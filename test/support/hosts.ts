import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ScratchHome } from './app';
import { commandLineIn } from './cli';
import { installIn } from './installed';
import { Sshd, SshUser } from './machine/sshd';

/** A scratch home from which hosts are reached. */
export class NearHome extends ScratchHome {
  readonly ssh = new SshUser(this.folder, join(this.folder, 'bin'));
  readonly cli = commandLineIn(this.shop, this.env);

  /** Another scratch home behind a real sshd, which the ssh config here calls `name`. It is not added yet. */
  async farHome(
    name: string,
    { hasCommand = true, env = {}, loginShell = '/bin/sh', ...knowing }: FarOptions = {},
  ) {
    const home = new ScratchHome();
    const sshd = await Sshd.start({ ...home.env, ...env }, { loginShell });
    onTestFinished(() => sshd.dispose(home.folder));
    this.ssh.know(name, sshd, knowing);
    if (hasCommand) await installIn(home.folder);
    return Object.assign(home, { sshd, line: sshd.line });
  }
}

type FarOptions = Parameters<SshUser['know']>[2] & {
  hasCommand?: boolean;
  env?: Record<string, string>;
  loginShell?: string;
};
