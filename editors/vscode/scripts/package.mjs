// Builds the VSIX for one platform, with the server inside.
//
//   npm run package -- --target linux-x64 [--server PATH] [--out FILE]
//
// Without --server, the folder server/ must already hold the program.
import { chmod, copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/**
 * The licences of the packages in the bundle.
 * @param {string[]} inputs the files that were bundled
 * @returns {Promise<string>}
 */
async function notices(inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  let text = "";
  for (const folder of [...folders].sort()) {
    const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    text += `${path.basename(folder)}\n\n${await readFile(path.join(folder, licence), "utf8")}\n\n`;
  }
  return text;
}

/** @returns {Promise<void>} */
async function bundle() {
  await rm("dist", { recursive: true, force: true });
  const common = { bundle: true, minify: true, target: "es2022", outdir: "dist" };
  await build({ ...common, entryPoints: { webview: "webview/main.ts", style: "webview/style.css" } });
  const { metafile } = await build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"], metafile: true });
  await writeFile("dist/notices.txt", await notices(Object.keys(metafile.inputs)));
}

const { values } = parseArgs({ options: { target: { type: "string" }, server: { type: "string" }, out: { type: "string" } } });
const program = values.target?.startsWith("win32") ? "server/ctxls.exe" : "server/ctxls";
// npm runs this in the package's folder; paths are meant from where npm was called.
const fromCaller = (/** @type {string} */ name) => path.resolve(process.env.INIT_CWD ?? ".", name);

if (!values.target || !existsSync(values.server ? fromCaller(values.server) : program)) {
  console.error("Give --target, such as linux-x64, and --server with the path of a ctxls program built for it.");
  process.exit(2);
}
try {
  if (values.server) {
    await mkdir("server", { recursive: true });
    await copyFile(fromCaller(values.server), program);
  }
  await chmod(program, 0o755);
  await copyFile("../../LICENSE", "LICENSE");
  await bundle();
  await createVSIX({
    target: values.target,
    packagePath: fromCaller(values.out ?? `ctxls-${values.target}.vsix`),
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  // A program left behind could end up in another platform's package.
  if (values.server) {
    await rm(program, { force: true });
  }
}
