import { EventEmitter, on } from 'node:events';
import { Emitter } from '../../../extension/system/events';
import type { Wait } from '../../../extension/windows/promptWait';
import type { CommandStart, Tab, Tabs, TabSpec } from '../../../extension/windows/tabs';
import { type Shell, shellOnPipe, shellOnTty } from './shells';

/** A terminal with a real shell in it, and no screen. */
export class FakeTab implements Tab {
  name: string;
  cwd: string | undefined;
  arrival: Tab['arrival'] = 'later';
  touched = false;
  closed = false;
  commandRuns = false;
  readonly typed: string[] = [];
  readonly shell: Shell;
  readonly #output = new EventEmitter();

  constructor(
    readonly spec: TabSpec,
    readonly origin: Tab['origin'],
    public tabs: FakeTabs,
  ) {
    ({ name: this.name, cwd: this.cwd } = spec);
    const env = Object.entries({ ...tabs.env, ...spec.env }).filter(([, value]) => value !== null);
    this.shell = (tabs.haveTtys ? shellOnTty : shellOnPipe)(spec.cwd, Object.fromEntries(env));
  }

  async shellPid() {
    return this.shell.pid;
  }

  whenReady() {
    return this.tabs.whenReady(this);
  }

  assumeReady() {
    this.tabs.assumedReady.push(this);
  }

  type(line: string) {
    this.typed.push(line);
    this.commandRuns = true;
    const output = this.#output;
    // Each reader gets all of it, as in the editor.
    const readOutput = async function* () {
      for await (const [chunk] of on(output, 'data', { close: ['end'] })) yield chunk;
    };
    this.tabs.started.fire({ tab: this, line, readOutput });
    this.shell.write(`${line}\n`);
  }

  /** As if the running command had printed it. */
  print(output: string) {
    this.#output.emit('data', output);
  }

  /** As shell integration reports it. The command's process is the test's to end. */
  endCommand(exitCode: number) {
    this.commandRuns = false;
    this.#output.emit('end');
    this.tabs.ended.fire({ tab: this, exitCode });
  }

  keepName(name: string) {
    this.name = name;
  }

  focus() {
    this.tabs.focused = this;
  }

  /** Ends the shell and all that it runs. */
  close() {
    if (this.closed) return;
    this.closed = true;
    this.#output.emit('end');
    this.shell.kill();
    // The editor tells of it a moment later.
    setImmediate(() => this.tabs.closed.fire(this));
  }
}

export class FakeTabs implements Tabs {
  readonly opened = new Emitter<Tab>();
  readonly closed = new Emitter<Tab>();
  readonly renamed = new Emitter<Tab>();
  readonly moved = new Emitter<Tab>();
  readonly waited = new Emitter<{ tab: Tab; wait: Wait | undefined }>();
  readonly started = new Emitter<CommandStart>();
  readonly ended = new Emitter<{ tab: Tab; exitCode: number | undefined }>();
  readonly onDidOpen = this.opened.event;
  readonly onDidClose = this.closed.event;
  readonly onDidRename = this.renamed.event;
  readonly onDidChangeFolder = this.moved.event;
  readonly onDidChangeWait = this.waited.event;
  readonly onDidStartCommand = this.started.event;
  readonly onDidEndCommand = this.ended.event;

  allArrivedAt = 0;
  /** A holder is started only on a terminal. */
  haveTtys = false;
  focused: FakeTab | undefined;
  readonly assumedReady: FakeTab[] = [];
  /** A test replaces it for a shell that is slow to show its prompt. */
  whenReady: (tab: FakeTab) => Promise<void> = async () => undefined;
  /** Closed ones too. */
  readonly ever: FakeTab[] = [];

  constructor(readonly env: NodeJS.ProcessEnv) {}

  async defaultShell() {
    return '/bin/sh';
  }

  all() {
    return this.ever.filter(({ closed }) => !closed);
  }

  open(spec: TabSpec, origin: Tab['origin'] = 'us') {
    const tab = new FakeTab(spec, origin, this);
    this.ever.push(tab);
    setImmediate(() => this.opened.fire(tab));
    return tab;
  }

  /** Takes over a tab of the window before this one, as after a reload. */
  revive(tab: FakeTab) {
    Object.assign(tab, { tabs: this, origin: 'user', arrival: 'at-startup', commandRuns: false });
    this.ever.push(tab);
    setImmediate(() => this.opened.fire(tab));
  }
}
