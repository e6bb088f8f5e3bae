// Builds playground/dist: three static files that work from any web server, or straight from the disk.
// usage: npm run build:playground
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const common = { bundle: true, minify: true, target: "es2022" };
const bundled = (path, format) =>
  buildSync({ ...common, entryPoints: [path], format, write: false }).outputFiles[0].text;

buildSync({
  ...common,
  entryPoints: ["playground/main.ts"],
  outfile: "playground/dist/playground.js",
  define: {
    WORKER_SCRIPT: JSON.stringify(bundled("playground/worker.ts", "iife")),
    VIEWER_SCRIPT: JSON.stringify(readFileSync("dist/report-viewer.js", "utf8")),
    SAMPLE_BASE64: JSON.stringify(readFileSync("bench/shaders/lighting.frag.spv", "base64")),
  },
});
const { STYLE } = await import(`data:text/javascript,${encodeURIComponent(bundled("src/lab/pages/style.ts", "esm"))}`);
writeFileSync("playground/dist/style.css", STYLE + readFileSync("playground/style.css", "utf8"));
copyFileSync("playground/index.html", "playground/dist/index.html");
