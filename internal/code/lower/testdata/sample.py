import os, a.b, c.d as e
from . import x
from ..pkg.mod import (y as z, w)
from m import *
s = 'a\n\x41\u00e9\d\101' "b" f"{{c}}{d!r:>{w}}e"
r = r"\n\\"
f = f"plain {{}}"
empty = ""
a = b = 1.5
n: Optional["list[Tool]"] = None
m: dict[str, set[int]] | None
total += -1
k, (i, *rest) = t = 1, 2
v = x if a is not None and not b else y[1:] + y[:2:3] + y[k] + y[1, 2]
v = a not in b or 1 < c < 2
d = {"k": lambda q, r=1: q, key: {1}, **more}
c = [t.name for g in groups if g if h for t in g]
c = {k: v for k, v in d.items()}
sorted(t for t in ts)
call(1, *xs, key=True, **kw)
v = cast("Agent", thing), cast(Any, other)
if (n := len(a)) > 1: one()
elif b: two()
else: three()
for t in tools: continue
else: done()
while True: break
with open(p) as f, lock: text = f.read()
try: risky()
except (A, B) as err: raise
except C: pass
else: fine()
finally: close()
match kind():
    case "a" | Kind.B: first()
    case [x, y]: second()
    case 1 if ready: third()
    case _: last()
@tool("name")
async def read(self, path: str, /, limit: int = 10, *args: str, flag=False, **kw) -> Awaitable[llm.Reply]:
    """Read a file."""
    global cache
    yield from await lines(path)
    return
class Agent(Base[T], mixins.Log, metaclass=Meta):
    "An agent."
    tools: tuple[Tool, ...] = ()
type Tools = list[Tool]
assert check(), "why"
