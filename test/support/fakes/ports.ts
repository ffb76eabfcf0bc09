import type { Editor } from '../../../extension/windows/editor';
import { join } from 'node:path';
import type { AgentSettings } from '../../../extension/agents/settings';
import type { Frames, PageKind, Places, TabFrame } from '../../../extension/app/ports';
import type { AgentApps } from '../../../extension/sessions/apps';
import { Emitter } from '../../../extension/system/events';
import type { Notice, Notifier } from '../../../extension/system/notifier';
import { createProcesses } from '../../../extension/system/processes';
import type { Tab } from '../../../extension/windows/tabs';
import { PROJECT_ROOT } from '../project';
import { FakeDiffs } from './diffs';
import { FakeTabs } from './tabs';
import { FakeUi } from './ui';

export class FakeEditor implements Editor {
  readonly foldersChanged = new Emitter();
  readonly focusChanged = new Emitter();
  readonly onDidChangeFolders = this.foldersChanged.event;
  readonly onDidChangeFocus = this.focusChanged.event;
  trusted = true;
  focused = true;
  inUse = true;
  connected = true;
  showing: Tab | undefined;
  raised = 0;
  taskExitCode: number | undefined = 0;
  readonly tasks: { line: string; folder: string }[] = [];
  readonly terminalPath: string[] = [];

  constructor(public open: string[] = []) {}

  folders = () => this.open;
  openFiles: Editor['openFiles'] = () => [];
  activeFile: Editor['activeFile'] = () => undefined;
  isTrusted = () => this.trusted;
  isFocused = () => this.focused;
  isInUse = () => this.inUse;
  isConnected = async () => this.connected;
  isShowing = (tab: Tab) => tab === this.showing;
  addToTerminalPath = (folder: string) => void this.terminalPath.push(folder);

  async raise() {
    this.raised++;
    return { raised: true, title: 'fake' };
  }

  async runTask(_name: string, line: string, folder: string) {
    this.tasks.push({ line, folder });
    return this.taskExitCode;
  }
}

/** The defaults of the manifest. A test replaces a function to change a setting. */
export function fakeSettings() {
  const changed = new Emitter();
  let [keepsAll, keepsAlive] = [false, false];
  const settings: AgentSettings = {
    onDidChange: changed.event,
    executableOf: () => '',
    asksOnRestore: () => false,
    usesHooks: () => true,
    usesThreads: () => false,
    historyTools: () => 'off',
    keepsTranscripts: () => true,
    keepsAllTranscripts: () => keepsAll,
    async setKeepsAllTranscripts(keeps) {
      keepsAll = keeps;
      changed.fire();
    },
    keepsAlive: () => keepsAlive,
    async setKeepsAlive(keeps) {
      keepsAlive = keeps;
      changed.fire();
    },
    restoreOnStartup: () => 'ask',
    wantsAlert: () => true,
    quotaAlertPercent: () => 80,
    quotaReservePercent: () => 0,
    systemAlerts: () => 'on',
    alertCommand: () => '',
    setUpCommandFor: () => '',
    checkFor: () => ({ command: '', seconds: 900 }),
    furtherHomes: () => [],
    defaultHomeOf: () => undefined,
  };
  return Object.assign(settings, {
    /** As the user does in the editor's settings. */
    change(values: Partial<AgentSettings>) {
      Object.assign(settings, values);
      changed.fire();
    },
  });
}

export class FakeNotifier implements Notifier {
  desktop: Notifier['desktop'] = 'freedesktop';
  readonly shown: Notice[] = [];

  show = async (notice: Notice) => void this.shown.push(notice);
}

export class FakeApps implements AgentApps {
  installed: string[] = [];
  /** Such as `show <session id>` or `new bob`. */
  readonly calls: string[] = [];

  has = (agent) => this.installed.includes(agent);
  show = async ({ id }) => this.calls.push(`show ${id}`) > 0;
  close = async ({ id }) => this.calls.push(`close ${id}`) > 0;
  startNew = async (agent) => this.has(agent) && this.calls.push(`new ${agent}`) > 0;
}

/** A page that keeps the slices it is sent. */
export class FakeFrame implements TabFrame {
  readonly #received = new Emitter<unknown>();
  readonly #closed = new Emitter();
  readonly visibilityChanged = new Emitter();
  readonly onDidReceive = this.#received.event;
  readonly onDidClose = this.#closed.event;
  readonly onDidChangeVisibility = this.visibilityChanged.event;
  visible = true;
  closed = false;
  revealed = 0;
  readonly state = {};

  constructor(
    readonly page: PageKind,
    public title: string,
  ) {}

  send = (intent: object) => this.#received.fire(intent);
  post = ({ slices }) => void Object.assign(this.state, slices);
  setTitle = (title: string) => void (this.title = title);
  reveal = () => void this.revealed++;

  close() {
    this.closed = true;
    this.#closed.fire();
  }
}

export class FakeFrames implements Frames {
  readonly tabs: FakeFrame[] = [];

  openTab(page: PageKind, title: string) {
    const frame = new FakeFrame(page, title);
    this.tabs.push(frame);
    return frame;
  }
}

/** Every port, faked. Files, git, shells and processes stay real. */
export function fakePorts(env: NodeJS.ProcessEnv, folders: string[] = []) {
  const errors: unknown[] = [];
  return {
    ui: new FakeUi(),
    editor: new FakeEditor(folders),
    tabs: new FakeTabs(env),
    frames: new FakeFrames(),
    diffs: new FakeDiffs(),
    apps: new FakeApps(),
    settings: fakeSettings(),
    processes: createProcesses(process.platform),
    notifier: new FakeNotifier(),
    offThread: (history) => ({ history, dispose: () => undefined }),
    reportError: (error: unknown) => void errors.push(error),
    errors,
  };
}

/** Where a window keeps its data, all under a scratch home. */
export function placesIn(userHome: string, env: NodeJS.ProcessEnv = {}): Places {
  return {
    editorStorage: join(userHome, 'editor'),
    dataFolder: join(userHome, '.ai-workspace'),
    userHome,
    bundleFolder: join(PROJECT_ROOT, 'dist'),
    platform: process.platform,
    env,
  };
}
