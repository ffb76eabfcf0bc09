import { once } from 'node:events';
import { chmod, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import type { Machine } from '../support/machine/machine';
import { PROJECT_ROOT } from '../support/project';
import { Product } from './product';

const CLI = path.join(PROJECT_ROOT, 'dist', 'cli.cjs');
const lines = (count: number, spell: (n: number) => string) =>
  Array.from({ length: count }, (_, index) => spell(index + 1)).join('');
const steps = (task: string, ...calls: [string, unknown][]) => `${task}\nsteps ${JSON.stringify(calls)}`;
const patch = (body: string): [string, object] => [
  'exec_command',
  { cmd: `apply_patch <<'EOF'\n*** Begin Patch\n${body}\n*** End Patch\nEOF` },
];

async function addShop(machine: Machine, files: Record<string, string>) {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const git = async (...args: string[]) => (await machine.run('git', args, shop)).trim();
  for (const [name, text] of Object.entries(files)) await writeFile(path.join(shop, name), text);
  await git('add', '.');
  await git('commit', '--message=Files');
  return { shop, git, read: (name: string) => readFile(path.join(shop, name), 'utf8') };
}

test("of Claude's, Codex's and a person's edits in one file, one agent's are committed and the other's undone", async ({
  editor,
  machine,
}) => {
  const first = lines(12, (n) => `\tline ${n}\n`);
  const { shop, git, read } = await addShop(machine, { 'cart.txt': first });
  const file_path = path.join(shop, 'cart.txt');
  const product = await Product.open(editor, shop);
  const { window } = product;
  const { page, quickInput } = window;
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'api', cwd: shop, args: ['--permission-mode=acceptEdits'] });
  await product.newAgent('Codex', {
    name: 'web',
    cwd: shop,
    args: ['--sandbox=danger-full-access'],
  });
  const ask = async (terminal: string, text: string, written: string) => {
    await product.send(terminal, text);
    await expect.poll(() => read('cart.txt')).toContain(written);
    await window.terminal.waitFor('done:');
    await product.expectStatus(terminal, 'idle');
  };
  const edit = (n: number): [string, object] => [
    'Edit',
    { file_path, old_string: `line ${n}\n`, new_string: `claude ${n}\n` },
  ];
  const oneLine = (...calls: [string, unknown][]) => `steps ${JSON.stringify(calls)}`;
  await ask(
    'api',
    oneLine(['Read', { file_path }], edit(3), edit(9), ['Bash', { command: 'ls' }]),
    'claude 9',
  );
  await ask('web', oneLine(patch('*** Update File: cart.txt\n@@\n-\tline 4\n+\tcodex 4')), 'codex 4');
  await writeFile(file_path, `person\n${(await read('cart.txt')).replace('line 5', 'person 5')}`);
  const now = await read('cart.txt');

  await test.step('a commit is cancelled', async () => {
    await window.contextMenu(product.row('api'), "Commit Agent's Edits…");
    await expect(page.locator('.quick-input-widget')).toContainText('Commit 1 file +2 −2');
    await page.screenshot({ path: test.info().outputPath('commit.png') });
    await quickInput.cancel();
  });

  await test.step('each diff has only its own lines', async () => {
    const changed = (kind: string) => page.locator(`.multiDiffEditor .editor.modified .line-${kind}`);
    for (const [name, count, title] of [
      ['api', 2, '1 shell command not shown'],
      ['web', 1, 'web'],
    ] as const) {
      await window.contextMenu(product.row(name), "Show Agent's Changes");
      await expect(page.locator('.tab.active')).toContainText(title);
      await expect(changed('insert')).toHaveCount(count);
      await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
    }
  });

  await test.step("Claude's are committed", async () => {
    await window.contextMenu(product.row('api'), "Commit Agent's Edits…");
    await quickInput.enter('Mend the cart', '1 shell command ran');
    await expect(window.toast('Committed 1 file +2 −2')).toBeVisible();
    expect(await git('show', 'HEAD:cart.txt')).toBe(
      first.replace('line 3', 'claude 3').replace('line 9', 'claude 9').trim(),
    );
    expect([await read('cart.txt'), await git('status', '--short')]).toEqual([now, 'M cart.txt']);
  });

  await test.step("Codex's turn is undone, and put back after a reload", async () => {
    await window.contextMenu(product.row('web'), 'Undo a Turn…');
    await quickInput.pick('1. steps');
    await expect(window.toast('is undone')).toBeVisible();
    await page.screenshot({ path: test.info().outputPath('undone.png') });
    expect(await read('cart.txt')).toBe(now.replace('codex 4', 'line 4'));
    await product.reload();
    await expect(page.locator('.multiDiffEditor')).toContainText('cart.txt');
    await expect(page.locator('.multiDiffEditor .line-insert')).toHaveCount(0);
    await quickInput.palette('Undo a Turn…');
    await quickInput.pick('1. steps');
    await expect.poll(() => read('cart.txt')).toBe(now);
  });
});

for (const agents of ['current', 'old'] as const) {
  test.describe(`${agents} agents`, () => {
    test.use({ agents });

    test('every byte of awkward files is committed, undone and put back @extended', async ({ machine }) => {
      const files = {
        'tabs.go': lines(20, (n) => `\t\tline ${n};\n`).trimEnd(),
        'crlf.txt': `\uFEFF${lines(20, (n) => `line ${n};\r\n`)}`,
        // An old Claude gives all of such a file one line end, and does not record that.
        'mixed.txt': lines(20, (n) => `line ${n};${n % 2 || agents === 'old' ? '\n' : '\r\n'}`),
        'large.txt': lines(3000, (n) => `\tline ${n};\r\n`),
        'over.txt': lines(3000, (n) => `\tline ${n};\r\n`),
        'run.sh': lines(20, (n) => `line ${n};\n`),
        'gone.txt': 'gone\n',
      };
      const { shop, git, read } = await addShop(machine, files);
      await chmod(path.join(shop, 'run.sh'), 0o755);
      await git('commit', '--all', '--message=Mode');
      const at = (name: string) => ({ file_path: path.join(shop, name) });
      const edited = ['tabs.go', 'crlf.txt', 'mixed.txt', 'large.txt', 'run.sh'];
      const prompts = {
        claude: [
          '--print',
          '--dangerously-skip-permissions',
          steps(
            'Edit them',
            ...edited.flatMap((name): [string, unknown][] => [
              ['Read', { ...at(name), limit: 30 }],
              ['Edit', { ...at(name), old_string: 'line 8;', new_string: 'eight;\n\tand more;' }],
            ]),
            ['Read', { ...at('over.txt'), limit: 30 }],
            ['Write', { ...at('over.txt'), content: '\tline 1;\nall new\n' }],
            ['Write', { ...at('lib/new.txt'), content: 'new\n' }],
          ),
        ],
        codex: [
          'exec',
          '--sandbox=danger-full-access',
          steps(
            'Edit them',
            ...edited.map((name) => {
              const move = name === 'run.sh' ? '*** Move to: bin/run.sh\n' : '';
              return patch(`*** Update File: ${name}\n${move}@@\n-line 8;\n+eight;\n+\tand more;`);
            }),
            patch('*** Delete File: gone.txt\n*** Add File: lib/new.txt\n+new'),
          ),
        ],
      };
      const cli = async (...args: string[]) =>
        JSON.parse(await machine.run(process.execPath, [CLI, ...args, '--json']));
      const state = async () => (await git('add', '--all'), [await git('write-tree'), await git('reset')][0]);

      for (const [agent, args] of Object.entries(prompts)) {
        await once(machine.spawn(agent, args, { cwd: shop, stdio: 'ignore' }), 'exit');
        const [{ id }] = await cli('sessions', '--all', '--agent', agent);
        const done = await state();
        expect((await cli('changes', id)).files, agent).toHaveLength(7);
        await cli('changes', id, '--undo');
        for (const [name, text] of Object.entries(files))
          expect(await read(name), `${agent}, ${name}`).toBe(text);
        expect([await git('status', '--short'), (await stat(at('run.sh').file_path)).mode & 0o100]).toEqual([
          '',
          0o100,
        ]);
        await cli('changes', id, '--redo');
        expect(await state(), agent).toBe(done);
        await cli('changes', id, '--commit', 'Edited');
        expect(await git('diff', '--numstat', 'HEAD', done), agent).toMatch(/^(0\t0\tbin\/run.sh)?$/);
        await git('reset', '--hard', 'HEAD~');
      }
    });
  });
}
