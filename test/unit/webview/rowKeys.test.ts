import { expect, it } from 'vitest';
import { nextKeys } from '../../../webview/sessions/rowKeys';

const ids = Array.from({ length: 50 }, (_, index) => `s${index}`);
const first = nextKeys(new Map(), ids, undefined);
const renewedBy = (risen: string, focused?: string) =>
  [...nextKeys(first, [risen, ...ids.filter((id) => id !== risen)], focused)].flatMap(([id, key]) =>
    key === (first.get(id) ?? 0) ? [] : id,
  );

it('only a row that rises far is made anew, and never the one with the keyboard', () => {
  expect([renewedBy('s40'), renewedBy('s5'), renewedBy('s40', 's40'), renewedBy('new')]).toEqual([
    ['s40'],
    [],
    [],
    [],
  ]);
});

it('the keys settle, also with an id that is there twice', () => {
  expect(nextKeys(first, [...ids, 's3'], undefined)).toBe(first);
});
