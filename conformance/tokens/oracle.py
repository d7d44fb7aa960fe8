"""Print texts with their reference token counts, as JSON lines.

The texts are seeded random strings, and a seeded sample of the files under the
given folders. tiktoken and ctok do the counting.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import ctok
import tiktoken

# ctxls's name for a tokenizer: ctok's version, and the tokens of a message's frame.
CLAUDE = {"claude-3": ("3.0", 7), "claude-4.7": ("4.7", 11), "claude-4.8": ("4.8", 6)}
GROUPS = {".md": "markdown", ".mdc": "markdown", ".json": "json"} | dict.fromkeys(
    [".py", ".ts", ".tsx", ".js", ".go", ".rs", ".sh", ".yaml", ".yml", ".toml"], "code"
)
CJK = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]")
MAX_BYTES = 100_000  # ctok is slow
FRAGMENTS = [
    *[" "] * 12,
    *"asSt'\"\n\t\r\0\x01\x7f\x85\xa0\u2003\u2028\u3000\ue000\ufeff\u200d\ufdd0",
    *"./-_(){}#*`|=<>‘’“”—…→（），。、？々〒〇─✓⚖😀\ufe0f\u20e3",
    *"1٣१２½²ⅧⒶéİıẞßϴΣǅℳʰſ\u0301\u093e\u094d\u05b0\u0e4d\u0e32",
    *["the", "The", "token", "NASA", "API", "WiFi", "camelCase", "'s", "'ll", "'RE"],
    *["  ", "    ", "\n\n", "\n" * 29, "\r\n", "```", "---", "2027", "1000000"],
    *["中文", "缓存", "の", "トークン", "한국어", "Привет", "МОСКВА", "नमस्ते", "سلام"],
]


def random_texts(count: int) -> Iterator[tuple[str, str, str]]:
    """Yield the group, name and text of strings that mix awkward characters."""
    rng = random.Random(1)
    for _ in range(count):
        yield "random", "", "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 16)))


def file_texts(folders: list[Path], count: int) -> Iterator[tuple[str, str, str]]:
    """Yield the group, name and text of up to count distinct files per group."""
    groups: dict[str, dict[int, Path]] = defaultdict(dict)
    for path in sorted(p for folder in folders for p in folder.rglob("*")):
        if path.suffix not in GROUPS or not path.is_file():
            continue
        if 0 < path.stat().st_size <= MAX_BYTES:
            text = read(path)
            is_cjk = len(CJK.findall(text)) * 20 > len(text)
            groups["cjk" if is_cjk else GROUPS[path.suffix]][hash(text)] = path
    for group, files in groups.items():
        paths = list(files.values())
        for path in random.Random(1).sample(paths, min(count, len(paths))):
            yield group, str(path), read(path)


def read(path: Path) -> str:
    """Return a file's text with its line ends and byte order mark intact."""
    return path.read_bytes().decode(errors="replace")


def main() -> None:
    """Count the texts that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--files", type=int, default=400, help="files per group")
    parser.add_argument("--random", type=int, default=20_000, help="random strings")
    args = parser.parse_args()
    o200k = tiktoken.get_encoding("o200k_base")
    for group, name, text in [
        *random_texts(args.random),
        *file_texts(args.folders, args.files),
    ]:
        counts = {"o200k_base": len(o200k.encode_ordinary(text))}
        for tokenizer, (version, frame) in CLAUDE.items():
            counts[tokenizer] = ctok.token_count(text, version) - frame
        row = {"group": group, "name": name, "text": text, "counts": counts}
        print(json.dumps(row, separators=(",", ":")))


if __name__ == "__main__":
    main()
