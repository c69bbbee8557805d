"""Writes the generated parts of the docs. With ``--check``, fails if they are out of date."""

import re
import sys

from scripts import doc_tables
from scripts.environments import ROOT

#: The name is that of the function in ``doc_tables`` that writes the part.
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(?=<!-- end -->)", re.S)


def main(check: bool) -> int:
    outdated = []
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        old = path.read_text()
        new = _PART.sub(lambda part: part[1] + getattr(doc_tables, part[2])(), old)
        if new != old:
            outdated.append(path.name)
            if not check:
                path.write_text(new)
    if check and outdated:
        print(f"Out of date: {', '.join(outdated)}. Run `make docs`.", file=sys.stderr)
    return int(check and bool(outdated))


if __name__ == "__main__":
    sys.exit(main(check="--check" in sys.argv))
