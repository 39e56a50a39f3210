import { expect, test } from "./fixtures";

test("each kind is settled with one key", async ({ app, page, home }) => {
  home.talk("11111111-1111-4111-8111-111111111111", [
    "We decided to use Postgres instead of MySQL, because we need row-level security.",
    "Understood.",
  ]);
  home.put("vault/office.md", "# The office\n\nThe office closes at six.\n");
  home.run("harvest");
  home.run("import", `${home.path}/vault`);
  home.run("ask", "--json", "Remember that Releases are tagged on Fridays.");
  await app.open("/review");

  await expect(page.locator(".sides > div")).toHaveText([/port (3000|8080)/, /port (3000|8080)/]);
  const kept = (await page.locator(".sides .prose").last().innerText()).match(/port \d+/)?.[0];
  await app.audit();
  await page.keyboard.press("2");
  await expect(page.getByText("Nothing to settle")).toBeVisible();
  expect(home.run("list").match(/port \d+/g)).toEqual([kept]);

  for (const [tab, text] of [
    ["Proposals", "Releases are tagged on Fridays"],
    ["Candidates", "Postgres"],
    ["Inbox", "The office"],
  ] as const) {
    await app.item(tab).click();
    await expect(page.locator(".queue [aria-current]")).toContainText(text);
    await app.audit();
    expect(home.run("list")).not.toContain(text);
    await page.keyboard.press("a");
    await expect(page.locator(".queue").getByText(text)).toHaveCount(0);
    expect(home.run("list")).toContain(text);
  }
});
