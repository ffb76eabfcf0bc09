import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { until } from '../until';
import { Line } from './line';
import { killTrees, runningProcesses } from './processes';

const [SSH, SSHD] = ['/usr/bin/ssh', '/usr/sbin/sshd'];

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function makeKey(file: string): string {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
  return readFileSync(`${file}.pub`, 'utf8');
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real sshd on loopback, behind a `Line`. A login gets `env` and nothing else, and so is in its scratch home. */
export class Sshd {
  readonly folder = mkdtempSync('/tmp/aiw-sshd-');
  readonly hostKey = makeKey(join(this.folder, 'key'));
  line: Line;
  port: number;
  log = '';
  #process: ChildProcess;

  /** `settings` are further lines of its config. `loginShell` reads the command that ssh sends. */
  static async start(
    env: Record<string, string>,
    { settings = [] as string[], loginShell = '/bin/sh' } = {},
  ) {
    const sshd = new Sshd();
    const [port, { folder }] = [await freePort(), sshd];
    const variables = Object.entries(env).map(([name, value]) => quoted(`${name}=${value}`));
    const login = `cd; exec env -i TERM="$TERM" SSH_CONNECTION="$SSH_CONNECTION" ${variables.join(' ')} ${loginShell} -c "$SSH_ORIGINAL_COMMAND"`;
    writeFileSync(join(folder, 'login'), `#!/bin/sh\n${login}\n`, { mode: 0o755 });
    writeFileSync(join(folder, 'authorized_keys'), '');
    const config = [
      ...settings,
      ...[
        `ListenAddress 127.0.0.1:${port}`,
        `HostKey ${folder}/key`,
        `AuthorizedKeysFile ${folder}/authorized_keys`,
      ],
      ...['PidFile none', 'StrictModes no', 'UsePAM no', 'PermitUserRC no', 'PasswordAuthentication no'],
      ...[
        'KbdInteractiveAuthentication no',
        `SetEnv HOME=${env.HOME} ZDOTDIR=${folder}`,
        `ForceCommand ${folder}/login`,
      ],
    ];
    writeFileSync(join(folder, 'config'), `${config.join('\n')}\n`);
    // As root it wants the folder that its service would have made.
    if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true });
    sshd.#process = spawn(SSHD, ['-D', '-e', '-f', join(folder, 'config')], { env: {} });
    sshd.#process.on('error', ({ message }) => (sshd.log += `${message}. Install openssh-server.`));
    sshd.#process.stderr.setEncoding('utf8').on('data', (text: string) => (sshd.log += text));
    await until('sshd to listen', () => {
      if (!sshd.log.includes('Server listening')) throw new Error(sshd.log);
      return true;
    });
    sshd.line = new Line(port);
    sshd.port = await sshd.line.listen();
    return sshd;
  }

  /** Those that run our command for a connection, or stay on after one. */
  async servingPids(home: string): Promise<number[]> {
    const all = await runningProcesses();
    return all
      .filter(({ command }) => command.includes(home) && command.endsWith(' serve'))
      .map(({ pid }) => pid);
  }

  async dispose(home: string): Promise<void> {
    await killTrees([this.#process.pid, ...(await this.servingPids(home))]);
    this.line.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** The user's side: a key, a config and known hosts in a scratch home. */
export class SshUser {
  readonly folder: string;
  readonly #key: string;

  /** OpenSSH finds its files by the account, whatever HOME is, so an `ssh` in `bin` names them. */
  constructor(home: string, bin: string) {
    const folder = (this.folder = join(home, '.ssh'));
    mkdirSync(folder, { mode: 0o700 });
    this.#key = makeKey(join(folder, 'key'));
    const files = [`IdentityFile ${folder}/key`, `UserKnownHostsFile ${folder}/known_hosts`];
    const nothingElse = [
      'IdentitiesOnly yes',
      'IdentityAgent none',
      'GlobalKnownHostsFile /dev/null',
      'HostName 127.0.0.1',
    ];
    writeFileSync(join(folder, 'config'), [...files, ...nothingElse, ''].join('\n'));
    writeFileSync(join(folder, 'known_hosts'), '');
    writeFileSync(join(bin, 'ssh'), `#!/bin/sh\nexec ${SSH} -F ${folder}/config "$@"\n`, { mode: 0o755 });
  }

  /** Gives a server a name in the config. */
  know(name: string, sshd: Sshd, { knowsKey = true, isLetIn = true, settings = [] as string[] } = {}): void {
    appendFileSync(
      join(this.folder, 'config'),
      [`Host ${name}`, `Port ${sshd.port}`, ...settings, ''].join('\n'),
    );
    if (knowsKey)
      appendFileSync(join(this.folder, 'known_hosts'), `[127.0.0.1]:${sshd.port} ${sshd.hostKey}`);
    if (isLetIn) appendFileSync(join(sshd.folder, 'authorized_keys'), this.#key);
  }
}
