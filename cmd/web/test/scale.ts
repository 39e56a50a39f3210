// Measures the page on a small and a large memory in one project, taking turns. It checks no time.
import { type Page, test } from "@playwright/test";
import { Home } from "./fixtures";

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = (letters: string) => letters.charAt(random() * letters.length);
const vocabulary = Array.from({ length: 50_000 }, () =>
  Array.from({ length: 2 + random() * 3 }, () => pick("bdfgklmnprstvz") + pick("aeiou")).join(""),
);

/** Made-up words, as unevenly frequent as real ones. */
const text = (words: number) =>
  Array.from({ length: words }, () => vocabulary[Math.floor(20 * (vocabulary.length / 20) ** random()) - 20]).join(" ");

/** Milliseconds from the start of navigation to the first paint with content, and to the first with the figures of memory. */
async function load(page: Page, link: string) {
  await page.goto("about:blank");
  await page.addInitScript(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".hero > p")?.textContent) return;
      observer.disconnect();
      requestAnimationFrame(() => performance.mark("filled"));
    });
    observer.observe(document, { childList: true, subtree: true, characterData: true });
  });
  await page.goto(link);
  const timeOf = async (name: string) =>
    (await page.waitForFunction((name) => performance.getEntriesByName(name)[0]?.startTime, name)).jsonValue();
  return { "first paint": await timeOf("first-contentful-paint"), "with its figures": await timeOf("filled") };
}

/** Milliseconds from the request, which follows a pause in typing, to its response and to the paint of its results. */
async function search(page: Page, query: string) {
  await page.keyboard.press("/");
  const painted = page.evaluate(
    () =>
      new Promise<{ search: number; "its request": number }>((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector(".palette .line.muted")) return;
          observer.disconnect();
          requestAnimationFrame(() => {
            const request = performance.getEntriesByType("resource").findLast((entry) => entry.name.includes("/api/search"));
            resolve({ search: performance.now() - (request?.startTime ?? NaN), "its request": request?.duration ?? NaN });
          });
        });
        observer.observe(document, { childList: true, subtree: true });
      }),
  );
  await page.getByPlaceholder("Search notes").fill(query);
  return painted;
}

test("1,000 and 100,000 notes", async ({ browser }) => {
  const sites = [];
  for (const notes of [1000, 100_000]) {
    const home = new Home("empty");
    home.git("init");
    home.run("remember", text(20));
    for (let i = 0; i < notes; i++) {
      home.put(
        `${home.store}/projects/shop-api/${["decisions", "constraints", "workflows", "lessons"][i % 4]}/${i}.md`,
        `# ${text(5)}\n\n${text(25)}\n`,
      );
    }
    home.run("harvest");
    home.git("-C", home.store, "gc", "--quiet");
    sites.push({ notes, home, link: await home.serve(), samples: [] as Record<string, number | undefined>[] });
  }
  for (let round = 0; round < 21; round++) {
    const query = text(6);
    for (const { link, samples } of sites) {
      const page = await browser.newPage();
      samples.push({ ...(await load(page, link)), ...(await search(page, query)) });
      await page.close();
    }
  }
  const medians = sites.map(({ notes, samples }) => {
    const median = (name: string) =>
      Math.round(samples.map((sample) => sample[name] ?? NaN).sort((a, b) => a - b)[samples.length >> 1] ?? NaN);
    return [notes, Object.fromEntries(Object.keys(samples[0] ?? {}).map((name) => [name, median(name)]))];
  });
  console.table(Object.fromEntries(medians));
  for (const { home } of sites) await home.remove();
});
