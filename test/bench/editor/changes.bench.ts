import path from 'node:path';
import { Product } from '../../e2e/product';
import { EditingClaude, editManyTimes, writeSources } from '../../support/editing';
import { test } from '../../support/fixtures';
import { gauged, report, reportStall } from './rig';

for (const [files, lines] of [
  [20, 250],
  [100, 200],
]) {
  test(`the diff of 2,000 edits in ${files} files opens`, async ({ editor, machine }) => {
    const shop = await machine.addProject('shop', { branch: 'main' });
    writeSources(shop, files, lines);
    await machine.run('git', ['add', '.'], shop);
    await machine.run('git', ['commit', '--quiet', '--message=Sources'], shop);
    const [first, agent] = [new EditingClaude(machine.home, shop), new EditingClaude(machine.home, shop)];
    first.prompt().write(path.join(shop, 'first.txt'), 'first\n');
    editManyTimes(agent, 2000, files);
    const { window } = await Product.open(editor, shop);
    const open = async ({ id }: EditingClaude, text: string): Promise<number> => {
      const start = performance.now();
      await window.runCommand('aiWorkspace.showChanges', { session: id });
      await window.page.locator('.multiDiffEditor').getByText(text).first().waitFor();
      return performance.now() - start;
    };
    // The editor loads its own code for a window's first diff.
    const oneFile = await open(first, 'first.txt');
    let ms = 0;
    const opening = await gauged(window, 'diff', async () => void (ms = await open(agent, 'changed1')));
    report('The first diff of a window, of one edit', oneFile, ' ms');
    report(`The diff of 2,000 edits in ${files} files`, ms, ' ms', 1000);
    report("Of that, the extension host's thread", opening.threadMs, ' ms');
    reportStall('Opening it', opening);
  });
}
