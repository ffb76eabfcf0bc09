import { expect, test } from 'vitest';
import { noticeShownIn } from '../../../extension/agents/claude/screen';

// Recorded from Claude Code 2.1.358, drawing over a tip.
test.each([
  ' · retrying in 36s · attempt 1/10',
  ' ·\x1b[15Gre\x1b[18Grying in\x1b[27G33s · attempt 1/10',
  ' · retrying in 35s · at\x1b[36Gemp\x1b[40G 1/10',
  ' · retrying\x1b[24Gin 37s\x1b[31G· attemp\x1b[40G 1/10',
])('a retry is seen in %j', (output) => {
  expect(noticeShownIn(`API error${output}`)).toBe('retry');
});

test.each(['keep retrying in 5 places, attempt 1/10', 'Thinking 3s · step 1/10'])(
  '%j is no retry',
  (output) => {
    expect(noticeShownIn(output)).toBeUndefined();
  },
);
