// Builds playground/dist: three static files that work from any web server, or straight from the disk.
// usage: npm run build:playground
import { copyFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
buildSync({
  entryPoints: ["playground/main.ts"],
  outfile: "playground/dist/playground.js",
  bundle: true,
  minify: true,
  target: "es2022",
  define: {
    VIEWER_SCRIPT: JSON.stringify(readFileSync("dist/report-viewer.js", "utf8")),
    SAMPLE_BASE64: JSON.stringify(readFileSync("bench/shaders/lighting.frag.spv", "base64")),
  },
});
for (const name of ["index.html", "style.css"]) copyFileSync(`playground/${name}`, `playground/dist/${name}`);
