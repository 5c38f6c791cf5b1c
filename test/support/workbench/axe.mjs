import axe from 'axe-core';
import { expect } from 'vitest';

export async function violationsIn(frame) {
  await frame.evaluate(axe.source);
  // The page is transparent, and axe cannot see the workbench behind it.
  const { violations, passes } = await frame.evaluate(() => {
    const surface = document.querySelector('[data-board="sidebar"]') ? 'sideBar' : 'editor';
    document.documentElement.style.background = `var(--vscode-${surface}-background, var(--vscode-editor-background))`;
    return globalThis.axe.run(document, { iframes: false });
  });
  expect(passes.map(({ id }) => id)).toContain('color-contrast');
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}
