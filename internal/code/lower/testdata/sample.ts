import d, { a as b, default as c, type T } from "./m.js";
import * as ns from 'ns';
import "side";
import old = require("old");
export * from "./all";
export * as group from "./group";
export { x as y, default as z } from "./x";
export { local as renamed, same, main as default };
const fs = require("fs"), { join, sep: slash } = require("path"), one = require("m").one;
module.exports = { run };
exports.go = function () {};
exports.same = same;
const s = 'a\n\x41\u{1F600}\uD83D\uDE00\d', t = `a${b}\`c`, plain = `p`, tagged = dedent`x${y}`, raw = String.raw`\n`;
let n: Promise<Tool[] | undefined>, m: Record<string, Set<"a" | "b">>;
const { p, q: r = 1, u = 2, ...rest } = o, [, second = 3, ...more] = list;
const o = { a, "b": null, [c]: undefined, ...d, run(x) { return this.y; }, get z() { return 1; }, f: async x => x };
v = a?.b!.c?.[0] === 1 ? (x as Tool) : <string>y ?? (z satisfies Q) ?? ([] as const);
count++, text += `!`, opts ||= /a+/gi;
const got = await load<Config>(import.meta.url, new Date, new Map<string, T>(...args));
if (!a) one(); else if (typeof b !== "x") { two(); } else three();
for (const [k, v] of entries) continue;
for (const k in table) use(k);
for (let i = 0; i < n; i++) step();
for (;;) break;
do work(); while (busy);
switch (kind) { case "a": case "b": first(); break; default: last(); break; case "c": { if (skip) break; second(); break; } }
try { risky(); } catch (e) { throw e; } finally { close(); }
export default async function* stream(this: X, { a }: Opts, b?: number, c = 1, ...r: string[]): AsyncGenerator<Chunk> { yield* a; }
@sealed export abstract class Agent extends Base<T> implements llm.Runner { #id = 1; static tools: Tool[] = []; constructor(private readonly model: Model, x) { super(); } @log static make() {} get name() { return 1; } set name(v) {} abstract run(): void; over(a: string): void; over(a) {} }
interface Opts extends Base<T> { name?: string; run(): string }
type Both = Base & { id: number };
type Names = readonly string[];
const Schema = z.object({});
type Schema = z.infer<typeof Schema>;
enum Role { User, System = "system", Last }
