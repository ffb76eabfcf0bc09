import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { captureCommands } from '../../../extension/terminals/startCommands/capture';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { addTerminal } from '../../../extension/workspaces/edits';
import { openTerminal, plainTerminal, workspace } from '../../support/builders';
import { FakeTabs } from '../../support/fakes/tabs';
import { storageWith } from '../workspaces/storage';

const SHELL = 1;

afterEach(() => vi.useRealTimers());

async function terminal({ shell = 'zsh', startCommand = undefined, stray = false, origin = 'user' } = {}) {
  const dataFolder = await storageWith(
    workspace('shop', stray ? [] : [plainTerminal('dev', { startCommand })]),
  );
  const { store } = await dataFolder.open();
  const tab = { cwd: '/web', origin, closed: false, shellPid: async () => SHELL };
  const window = new ThisWindow();
  const open = () => window.add(openTerminal('dev', { phase: 'shell', since: 0 }, { tab }));
  if (!stray) open();
  let children: string[] = [];
  const processes = {
    find: async (pid: number) =>
      (pid === SHELL || children[pid - 2]) && { name: shell, parentPid: pid === SHELL ? 0 : SHELL },
    descendants: async () => children.flatMap((child, index) => (child ? index + 2 : [])),
    commandLine: async (pid: number) => children[pid - 2].split(' '),
  };
  const tabs = new FakeTabs({});
  const offers = [];
  const capture = captureCommands({
    ...{ tabs, window, store, processes, reportError: expect.unreachable },
    offers: { offer: (tab, offer, save) => offers.push({ ...offer, tab, save }) },
  });
  onTestFinished(() => capture.dispose());

  return {
    offers,
    tab,
    window,
    /** `running` is what the shell's children are by the end of that time, and `next` what follows them. */
    async run(line: string | undefined, duration = 15_000, running = [line], next = undefined) {
      children = running;
      vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
      tabs.started.fire({ tab, line });
      await vi.advanceTimersByTimeAsync(duration);
      if (next) {
        children = [undefined, ...next];
        await vi.advanceTimersByTimeAsync(4000);
      }
      vi.useRealTimers();
    },
    end: () => tabs.ended.fire({ tab }),
    close() {
      tab.closed = true;
      window.remove('dev');
      tabs.closed.fire(tab);
      tabs.ended.fire({ tab });
    },
    async add() {
      await store.update('shop', addTerminal(plainTerminal('dev')));
      open();
    },
    async saved() {
      await store.flush();
      return dataFolder.onDisk('shop').terminals[0];
    },
    async everyFile() {
      await store.flush();
      return readdirSync(dataFolder.folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
        .join('\n');
    },
  };
}

const startingWith = (startCommand: string) => plainTerminal('dev', { startCommand, startFolder: '/web' });

describe('a harmless command', () => {
  it.each([
    ['is kept after 15 s', 'serve', 'make', 15_000, 'end', true],
    ['gives way to the one before if it ends sooner', 'serve', 'make', 14_999, 'end', false],
    ['gives way to the one before if its tab is closed sooner', 'serve', 'make', 1000, 'close', false],
    ['is kept if its tab is closed on it, and it displaces none', undefined, 'make', 1000, 'close', true],
    ['is kept if the saved line begins with it', 'make && serve', 'make', 15_000, 'end', true],
    ['is ignored if trivial, however long it runs', 'serve', 'git log', 60_000, 'end', false],
    ['is ignored if it is hidden', 'serve', ' make', 60_000, 'end', false],
    ['is ignored if the editor is unsure of it', 'serve', undefined, 60_000, 'end', false],
  ])('%s', async (_, startCommand, line, duration, ending, isKept) => {
    const dev = await terminal({ startCommand });
    await dev.run(line, duration);
    dev[ending]();
    expect(await dev.saved()).toEqual(isKept ? startingWith(line) : plainTerminal('dev', { startCommand }));
    expect(dev.offers).toEqual([]);
  });

  it.each(['gemini', 'opencode', './serve 8080'])('such as %s is saved as it starts', async (line) => {
    const dev = await terminal();
    await dev.run(line, 0);
    expect(await dev.saved()).toEqual(startingWith(line));
  });

  it('must last before it is saved if it could be a password, typed at the wrong prompt', async () => {
    const dev = await terminal();
    await dev.run('hunter2', 14_999);
    expect(await dev.everyFile()).not.toContain('hunter2');
    await dev.run('htop');
    expect(await dev.saved()).toEqual(startingWith('htop'));
  });
});

describe('any other command', () => {
  it.each([
    ['zsh', 'sqlplus u/hunter2'],
    ['fish', 'ldapsearch -w hunter2'],
    ['pwsh.exe', 'mysql -phunter2'],
    ['zsh', 'DB_PW=hunter2 serve'],
    ['bash', 'ldapsearch -w hunter2'],
  ])('is in no file until the user agrees, in %s: %s', async (shell, command) => {
    const dev = await terminal({ shell });
    await dev.run(command);
    dev.close();
    expect(await dev.everyFile()).not.toContain('hunter2');
    expect(dev.offers).toMatchObject([{ command, isPartial: false, terminal: { name: 'dev' } }]);
    await dev.offers[0].save(command);
    expect(await dev.everyFile()).toContain('hunter2');
    expect(await dev.saved()).toEqual(startingWith(command));
  });

  it('is offered once it has lasted, and only once', async () => {
    const dev = await terminal();
    await dev.run('serve site', 14_999);
    expect(dev.offers).toEqual([]);
    for (const line of ['serve site', 'serve docs', 'serve site']) await dev.run(line);
    expect(dev.offers.map(({ command }) => command)).toEqual(['serve site', 'serve docs']);
  });

  it.each([
    ['zsh', 'serve site', 'serve site'],
    ['bash', 'serve site', 'serve site'],
    ['bash', 'cd  web&&serve site', 'cd web'],
    ['bash', 'serve site >log | tee', 'serve site > log'],
  ])('is not offered if it is the start command, in %s: %s', async (shell, startCommand, reported) => {
    const dev = await terminal({ shell, startCommand });
    await dev.run(reported, 15_000, ['serve site']);
    expect(dev.offers).toEqual([]);
    expect(await dev.saved()).toMatchObject({ startCommand });
  });
});

describe('in bash', () => {
  it.each([
    ['npm run dev -- --open', ['npm run dev --open'], 'whole'],
    ['yarn dev', ['node /usr/lib/yarn.js dev'], 'whole'],
    ['cd web && npm start', ['npm start'], 'whole'],
    ['npm run build', ['npm start'], 'partial'],
    ['cd web', ['npm run dev'], 'partial'],
    ['source venv/bin/activate', ['python app.py'], 'partial'],
    ['npm run dev', ['npm run dev', 'tee log'], 'partial'],
    ['make && make test', ['serve hidden'], 'partial'],
    ['cd web', ['vim notes'], undefined],
    ['cd web', ['claude'], undefined],
    ['git log', ['git log'], undefined],
    ['cat log', ['less'], undefined],
    ['read answer', [], undefined],
  ])('%j, while %j runs, counts as %s', async (reported, running, verdict) => {
    const dev = await terminal({ shell: 'bash' });
    await dev.run(reported, 15_000, running);
    expect(dev.offers.map(({ isPartial }) => isPartial)).toEqual(verdict === 'partial' ? [true] : []);
    expect(await dev.saved()).toEqual(verdict === 'whole' ? startingWith(reported) : plainTerminal('dev'));
  });

  it('nothing is saved until the line has been held against the processes', async () => {
    const dev = await terminal({ shell: 'bash' });
    await dev.run('npm run build', 14_999);
    expect(await dev.saved()).toEqual(plainTerminal('dev'));
  });

  it('a command is withdrawn if its line goes on after it', async () => {
    const dev = await terminal({ shell: 'bash', startCommand: 'make' });
    await dev.run('npm run build', 15_000, ['npm run build'], ['npm start']);
    expect(await dev.saved()).toEqual(plainTerminal('dev', { startCommand: 'make' }));
    expect(dev.offers).toMatchObject([{ command: 'npm run build', isPartial: true }]);
  });

  it('the time that history puts first is no part of a command', async () => {
    const dev = await terminal({ shell: 'bash' });
    await dev.run('2026-04-01 12:00:00 make', 15_000, ['make']);
    await dev.run('2026-04-01 12:01:00  make hidden', 15_000, ['make hidden']);
    expect(await dev.saved()).toEqual(startingWith('make'));
  });
});

describe('in a terminal that is in no workspace', () => {
  it('a long command is offered with its terminal', async () => {
    const dev = await terminal({ stray: true });
    dev.window.setActiveWorkspace('shop');
    await dev.run('npm run dev');
    const stray = { kind: 'stray', activeWorkspace: { id: 'shop' } };
    expect(dev.offers).toMatchObject([{ command: 'npm run dev', terminal: stray }]);
    expect(dev.offers[0].tab).toBe(dev.tab);
    await dev.offers[0].save('npm run dev');
    expect(await dev.everyFile()).not.toContain('npm');
    await dev.add();
    await dev.offers[0].save('npm run dev');
    expect(await dev.saved()).toEqual(startingWith('npm run dev'));
  });

  it.each([
    ['program', 'npm run dev'],
    ['user', 'claude'],
    ['user', 'vim notes'],
  ])('nothing is offered where a %s runs %s', async (origin, line) => {
    const dev = await terminal({ stray: true, origin });
    await dev.run(line);
    expect(dev.offers).toEqual([]);
  });
});
