import { expect, test } from "./fixtures";

test.use({ viewport: { width: 1360, height: 680 }, deviceScaleFactor: 1.5 });

test("the picture in the README", async ({ app, page, home }) => {
  home.run("agent", "install", "--yes");
  await app.open("/memory");
  await app.item("Store money as integer cents").click();
  await expect(page.getByRole("article")).toContainText("Merge codex");
  await expect(page.locator(".aside pre").first()).toBeVisible();
  await page.screenshot({ path: "../../docs/web.png" });
});
