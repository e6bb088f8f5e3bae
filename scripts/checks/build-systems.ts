// Builds examples/build-integration for real, changes one shader and builds again. It needs glslang and each tool named.
// usage: node scripts/run.mjs scripts/checks/build-systems.ts [make] [cmake-ninja] [cmake-make] [bazel]   (after npm run build)
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { ourCommand } from "../../bench/support/processes.js";
import { optimize } from "../../src/api.js";
import { checkEach } from "./support.js";

const SHADERS = ["lighting.frag", "raymarch.frag", "skinning.vert"];
const FLAGS = ["-O", "--target-env=vulkan1.3"];

const root = scratchFolder();
/** With a temporary folder of its own, the check meets no other resident process. */
const env = { ...process.env, TMPDIR: root, NODE_EXTRA_CA_CERTS: undefined };

/** A copy of the example, with the package laid out as npm installs it. */
class Project {
  readonly folder: string;

  constructor(name: string) {
    this.folder = join(root, name);
    cpSync("examples/build-integration", this.folder, { recursive: true });
    const { files }: { files: string[] } = JSON.parse(readFileSync("package.json", "utf8"));
    for (const entry of ["package.json", ...files.filter(existsSync)]) {
      const filter = (path: string): boolean => !files.includes(`!${path}`);
      cpSync(entry, this.path(`node_modules/spirv-ts-opt/${entry}`), { recursive: true, filter });
    }
    cpSync("node_modules/tinypool", this.path("node_modules/tinypool"), { recursive: true });
    mkdirSync(this.path("node_modules/.bin"));
    symlinkSync("../spirv-ts-opt/dist/spirv-ts-opt.cjs", this.path("node_modules/.bin/spirv-ts-opt"));
    for (const shader of SHADERS.flatMap((each) => [each, `${each}.spv`])) {
      this.write(`shaders/${shader}`, readFileSync(`bench/shaders/${shader}`));
    }
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** What a command printed. */
  run([program, ...args]: readonly string[], shouldFail = false): string {
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: this.folder, env, encoding: "utf8" });
    if (error) throw error;
    assert.equal(status !== 0, shouldFail, `${program} ended with ${status}:\n${stdout}${stderr}`);
    return stdout + stderr;
  }

  /** Runs a build, checks each output in `built` against its input in `raw`, and gives the shaders that were redone. */
  build(command: readonly string[], raw: string, built: string, flags: readonly string[] = FLAGS): string[] {
    const time = (shader: string) => statSync(this.path(`${built}/${shader}.spv`), { throwIfNoEntry: false })?.mtimeMs;
    const before = SHADERS.map(time);
    this.run(command);
    for (const shader of SHADERS) {
      const expected = optimize(readFileSync(this.path(`${raw}/${shader}.spv`)), { flags });
      assert(readFileSync(this.path(`${built}/${shader}.spv`)).equals(expected), `${shader} has the wrong output`);
    }
    return SHADERS.filter((shader, index) => time(shader) !== before[index]);
  }

  /** A clean build, one with nothing to do, and one after the first shader has changed. */
  buildThrice(command: readonly string[], raw: string, built: string): void {
    assert.deepEqual(this.build(command, raw, built), SHADERS);
    assert.deepEqual(this.build(command, raw, built), []);
    for (const end of ["", ".spv"])
      this.write(`shaders/${SHADERS[0]}${end}`, readFileSync(`bench/shaders/${SHADERS[1]}${end}`));
    assert.deepEqual(this.build(command, raw, built), [SHADERS[0]]);
  }
}

function checkMake(): void {
  const project = new Project("make");
  try {
    project.buildThrice(["make", "-j4"], "raw", "built");
  } finally {
    project.run([...ourCommand("spirv-ts-opt"), "--stop-server"]);
  }
}

function checkCMake(generator: string): void {
  const project = new Project(`cmake with ${generator}`);
  const build = ["cmake", "--build", "out"];
  project.run(["cmake", "-G", generator, "-B", "out"]);
  project.buildThrice(build, "out", "out/built");
  if (generator === "Ninja") assert.match(project.run(build), /no work to do/);
  rmSync(project.path(`out/built/${SHADERS[2]}.spv`));
  assert.deepEqual(project.build(build, "out", "out/built"), [SHADERS[2]]);

  // The shaders of a target that exists, with flags from a file and from a generator expression.
  const sources = SHADERS.map((shader) => `shaders/${shader}.spv`).join(" ");
  const lists = `cmake_minimum_required(VERSION 3.20)
    project(game NONE)
    find_package(spirv-ts-opt CONFIG REQUIRED PATHS node_modules)
    add_custom_target(game ALL SOURCES ${sources})
    spirv_ts_optimize(game OUTPUT_DIRECTORY built FLAGS -Oconfig=passes.cfg $<$<BOOL:1>:--strip-debug> $<$<BOOL:0>:-Oz>)`;
  project.write("CMakeLists.txt", lists);
  for (const recipe of ["-O", "-Os"]) {
    project.write("passes.cfg", recipe);
    assert.deepEqual(project.build(build, "shaders", "out/built", [recipe, "--strip-debug"]), SHADERS);
  }
  const broken = `shaders/${SHADERS[1]}.spv`;
  project.write(broken, "");
  for (const _ of ["first", "again"]) assert.match(project.run(build, true), /raymarch\.frag\.spv: error: .*empty/);
  assert(!existsSync(project.path(`out/built/${basename(broken)}`)), "a failed shader keeps its old output");
  project.write(broken, readFileSync(`bench/${broken}`));
  assert.deepEqual(project.build(build, "shaders", "out/built", ["-Os", "--strip-debug"]), [SHADERS[1]]);
}

/** Bazel's built-in tools depend on modules from its registry. The rule needs none, so empty ones stand in for them. */
function offlineFlags(project: Project, installation: string): string[] {
  const registry = project.path("offline/registry");
  const tools = readFileSync(join(installation, "embedded_tools/MODULE.bazel"), "utf8");
  project.write("offline/registry/bazel_registry.json", "{}");
  for (const [, name, version] of tools.matchAll(/bazel_dep\(name = "(.+?)", version = "(.+?)"/g)) {
    const folder = `offline/registry/modules/${name}/${version}`;
    project.write(`${folder}/MODULE.bazel`, `module(name = "${name}", version = "${version}")`);
    project.write(`${folder}/source.json`, JSON.stringify({ type: "local_path", path: project.path(folder) }));
  }
  project.write("offline/tools/MODULE.bazel", 'module(name = "bazel_tools")');
  project.write("offline/tools/tools/BUILD", 'platform(name = "host_platform", visibility = ["//visibility:public"])');
  for (const name of ["launcher", "test"]) project.write(`offline/tools/tools/${name}/BUILD`, "");
  return [
    `--registry=file://${registry}`,
    `--override_repository=bazel_tools=${project.path("offline/tools")}`,
    "--repository_disable_download",
    "--incompatible_autoload_externally=",
  ];
}

function checkBazel(): void {
  const project = new Project("bazel");
  const installation = join(root, "bazel-installation");
  const bazel = [
    "bazel",
    "--batch",
    `--output_user_root=${join(root, "bazel-root")}`,
    `--install_base=${installation}`,
  ];
  try {
    project.run([...bazel, "version"]);
    // conda-forge's Bazel needs its libraries on the second path to run an action without a worker.
    const paths = ["--action_env=PATH", "--action_env=LD_LIBRARY_PATH"];
    const build = [...bazel, "build", "//:built", ...paths, ...offlineFlags(project, installation)];
    assert.deepEqual(
      project.build([...build, "--strategy=SpirvOptimize=worker"], "shaders", "bazel-bin/built"),
      SHADERS,
    );
    // Without a worker, as on a remote machine, the command reads the file of arguments.
    project.write(`shaders/${SHADERS[0]}.spv`, readFileSync(`bench/shaders/${SHADERS[1]}.spv`));
    const sandboxed = [...build, "--strategy=SpirvOptimize=sandboxed"];
    assert.deepEqual(project.build(sandboxed, "shaders", "bazel-bin/built"), [SHADERS[0]]);
  } finally {
    // Bazel's read-only folders would be in the way of cleaning up.
    spawnSync("chmod", ["-R", "u+w", root]);
  }
}

const CHECKS: Readonly<Record<string, () => void>> = {
  make: checkMake,
  "cmake-ninja": () => checkCMake("Ninja"),
  "cmake-make": () => checkCMake("Unix Makefiles"),
  bazel: checkBazel,
};

checkEach(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS), (name) => CHECKS[name]());
