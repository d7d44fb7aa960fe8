export function count(tokens: number, exact: boolean): string {
  return (exact || tokens === 0 ? "" : "~") + tokens.toLocaleString("en-US");
}

export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}

/** Keeps VS Code from drawing "$(name)" in project text as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}
