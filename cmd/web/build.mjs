// Writes the files that the program embeds. They are committed, so that it builds with Go alone.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../internal/web/dist";
rmSync(outdir, { recursive: true, force: true });
cpSync("public", outdir, { recursive: true });
const { metafile } = await build({
  entryPoints: { app: "src/main.tsx", worker: "src/worker.ts" },
  outdir,
  bundle: true,
  minify: true,
  lineLimit: 200,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  metafile: true,
  define: { "process.env.NODE_ENV": '"production"' },
});

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const holders = new Map(); // by the text of a licence
for (const folder of [...new Set(folders)].sort()) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^(un)?licen[cs]e/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim() : license;
  holders.set(text, [...(holders.get(text) ?? []), `${name} ${version}`]);
}
writeFileSync(`${outdir}/notices.txt`, [...holders].map(([text, names]) => `== ${names.join(", ")}\n\n${text}\n`).join("\n"));
