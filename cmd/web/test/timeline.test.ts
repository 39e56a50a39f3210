import { expect, test } from "./fixtures";

test("the journal has a lane for each agent, diffs and undo", async ({ app, page, home }) => {
  home.run("remember", "Coupons expire after a month.");
  await app.open("/timeline");
  await expect(page.locator(".legend .agent")).toHaveText(["Main", "Claude Code", "Codex", "Cursor"]);
  await expect(app.item(/Merge cursor/).locator('[data-agent="cursor"] circle')).toBeVisible();
  await app.item(/Merge codex/).click();
  await expect(page.getByRole("article")).toContainText("+Store money as integer cents.");
  await app.audit();
  await app.item(/Remember: Coupons/).click();
  await app.button("Undo…").click();
  await expect(page.getByRole("dialog")).toContainText(/delete\s*Coupons/);
  await app.confirm("Undo");
  await expect(app.item(/^Undo/)).toBeVisible();
  expect(home.run("list")).not.toContain("Coupons");
});

test("a delivery appears as it is made, to the letter", async ({ app, page, home }) => {
  await app.open("/timeline/deliveries");
  await expect(page.getByText("None in the last 30 days")).toBeVisible();
  const reply = JSON.parse(home.feed({ hook_event_name: "SessionStart", session_id: "s1", cwd: home.project }, "hook", "codex"));
  await expect(page.getByRole("article").locator("pre")).toHaveText(reply.hookSpecificOutput.additionalContext);
  await app.audit();
});
