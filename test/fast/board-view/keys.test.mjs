import { expect, test } from 'vitest';
import { keyName } from '../../../webview/ui/keys';

test.each([
  [{ key: 'Enter' }, 'Enter'],
  [{ key: 'ArrowRight', shiftKey: true }, 'Shift+ArrowRight'],
  [{ key: '/', shiftKey: true }, '/'],
  [{ key: 'n', ctrlKey: true }, undefined],
  [{ key: 'ArrowLeft', altKey: true }, undefined],
  [{ key: 'Enter', isComposing: true }, undefined],
  [{ key: 'Enter', keyCode: 229 }, undefined],
])('%j is named %s', (event, name) => {
  expect(keyName(event)).toBe(name);
});
