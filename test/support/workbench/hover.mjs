import { until } from './until.mjs';

/** Clicks a button that shows only under the mouse. A list that is still loading can move the row away from it. */
export async function clickHoverButton(row, name) {
  const button = row.getByRole('button', { name });
  await until(`the button "${name}"`, async () => {
    await row.hover();
    await row.page().waitForTimeout(300);
    return button.isVisible();
  });
  await button.click();
}
