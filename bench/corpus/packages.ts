import { execFileSync, spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Source } from "./sources.js";

export interface PackageFiles {
  readonly version: string;
  /** The wanted files, by base name. */
  readonly files: ReadonlyMap<string, Buffer>;
}

interface Unpacked {
  readonly version: string;
  readonly paths: readonly string[];
}

function run(cwd: string, program: string, ...args: readonly string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Downloads and unpacks packages under one scratch folder. It installs nothing, and needs no root. */
export class Downloader {
  private aptOptions: string[] | undefined;

  constructor(private readonly scratch: string) {}

  fetch(source: Source): PackageFiles {
    const work = mkdtempSync(join(this.scratch, "package-"));
    const unpack = { conda: this.conda, "source-package": this.sourcePackage, "binary-package": this.binaryPackage };
    const { version, paths } = unpack[source.kind].call(this, source.package, work);
    const wanted = paths.filter((path) => source.paths.test(path) && lstatSync(join(work, path)).isFile());
    const files = new Map(wanted.map((path) => [basename(path), readFileSync(join(work, path))]));
    rmSync(work, { recursive: true });
    return { version, files };
  }

  private conda(name: string, work: string): Unpacked {
    const root = join(this.scratch, "mamba");
    run(
      work,
      "micromamba",
      "create",
      "-y",
      "--no-deps",
      "-r",
      root,
      "-p",
      join(work, "env"),
      "-c",
      "conda-forge",
      name,
    );
    const record = fileIn(join(work, "env/conda-meta"), /\.json$/);
    const { version, files }: { version: string; files: string[] } = JSON.parse(readFileSync(record, "utf8"));
    return { version, paths: files.sort().map((path) => join("env", path)) };
  }

  private sourcePackage(name: string, work: string): Unpacked {
    run(work, "apt-get", ...this.apt(), "source", "--download-only", "--tar-only", "--only-source", name);
    const archive = fileIn(work, /\.orig\.tar\..z$/);
    return { version: basename(archive).split(/_|\.orig/)[1], paths: run(work, "tar", "-xvf", archive).split("\n") };
  }

  private binaryPackage(name: string, work: string): Unpacked {
    run(work, "apt-get", ...this.apt(), "download", name);
    const archive = fileIn(work, /\.deb$/);
    const version = run(work, "dpkg-deb", "--field", archive, "Version").trim();
    return { version, paths: run(work, "dpkg-deb", "--vextract", archive, ".").split("\n") };
  }

  /** A private apt state, with the Debian 12 archives that the system uses, and their source packages too. */
  private apt(): string[] {
    if (this.aptOptions) return this.aptOptions;
    const { scratch } = this;
    const format = "$(REPO_URI) $(RELEASE) main";
    const targets = [
      ...new Set(run(scratch, "apt-get", "indextargets", "--no-release-info", "--format", format).split("\n")),
    ];
    const lines = [
      ...targets.filter((target) => target.includes(" bookworm")).map((target) => `deb ${target}\n`),
      ...targets.filter((target) => target.includes(" bookworm ")).map((target) => `deb-src ${target}\n`),
    ];
    mkdirSync(join(scratch, "lists/partial"), { recursive: true });
    writeFileSync(join(scratch, "sources.list"), lines.join(""));
    this.aptOptions = [
      `-oDir::Etc::SourceList=${scratch}/sources.list`,
      "-oDir::Etc::SourceParts=-",
      `-oDir::State::Lists=${scratch}/lists`,
      `-oDir::Cache=${scratch}`,
    ];
    // An archive that is out of reach fails only the packages that need it.
    spawnSync("apt-get", [...this.aptOptions, "-qq", "update"]);
    return this.aptOptions;
  }
}

function fileIn(folder: string, pattern: RegExp): string {
  const name = readdirSync(folder).find((each) => pattern.test(each));
  if (name === undefined) throw new Error(`the download has no file that matches ${pattern}`);
  return join(folder, name);
}
