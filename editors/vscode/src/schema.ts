import * as vscode from "vscode";
import generated from "../schema/ctxls.schema.json";

interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  definitions?: Record<string, Schema>;
}

const root: Schema = generated;

/**
 * Completes and explains the keys of .ctxls.toml from its schema. VS Code has no
 * TOML support, and the extensions that add it take a schema only by absolute URL.
 */
export function describeConfigFile(): vscode.Disposable {
  const selector = { pattern: "**/.ctxls.toml" };
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(selector, { provideCompletionItems: complete }, '"', "["),
    vscode.languages.registerHoverProvider(selector, { provideHover: explain }),
  );
}

const key = /[\w-]+/;

function child(parent: Schema | undefined, name: string): Schema | undefined {
  const table = parent?.items ?? parent;
  const found = table?.properties?.[name] ?? table?.additionalProperties;
  return typeof found === "object" ? { ...root.definitions?.[found.$ref?.split("/").at(-1) ?? ""], ...found } : undefined;
}

function descend(from: Schema | undefined, dottedKey: string): Schema | undefined {
  return [...dottedKey.matchAll(/"([^"]*)"|[\w-]+/g)].reduce((at, [bare, quoted]) => child(at, quoted ?? bare), from);
}

/** The schema of the table that a line is in. A header is in the root. */
function tableAt(document: vscode.TextDocument, line: number): Schema | undefined {
  for (let above = line; above >= 0; above--) {
    const header = /^\s*\[+([^\]]*)/.exec(document.lineAt(above).text)?.[1];
    if (header !== undefined) {
      return above === line ? root : descend(root, header);
    }
  }
  return root;
}

function complete(document: vscode.TextDocument, at: vscode.Position): vscode.CompletionItem[] {
  const [name = "", value] = document.lineAt(at).text.slice(0, at.character).split("=");
  const item = (label: string, kind: vscode.CompletionItemKind, detail?: string): vscode.CompletionItem =>
    Object.assign(new vscode.CompletionItem(label, kind), { detail, range: document.getWordRangeAtPosition(at, key) });
  const table = tableAt(document, at.line);
  if (name.includes("#")) {
    return [];
  }
  if (value !== undefined) {
    const schema = descend(table, name);
    const words = /"[\w-]*$/.test(value) ? ((schema?.items ?? schema)?.enum ?? []) : [];
    return words.map((label) => item(label, vscode.CompletionItemKind.EnumMember));
  }
  const parent = descend(table, name.replace(/[\w-]*$/, ""));
  const keys = Object.entries((parent?.items ?? parent)?.properties ?? {});
  return keys.map(([label, { description }]) => item(label, vscode.CompletionItemKind.Property, description));
}

function explain(document: vscode.TextDocument, at: vscode.Position): vscode.Hover | undefined {
  const range = document.getWordRangeAtPosition(at, key);
  const name = document.lineAt(at).text.slice(0, range?.end.character);
  const description = range && !/[=#]/.test(name) ? descend(tableAt(document, at.line), name)?.description : undefined;
  return description === undefined ? undefined : new vscode.Hover(description, range);
}
