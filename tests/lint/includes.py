"""includes.py FILE...: checks that each folder of src/ includes only what lies below it."""
import re
import sys
from pathlib import Path

MAY_INCLUDE = {
    "base": [],
    "config": ["base/"],
    "simd": ["base/"],
    "page": ["base/", "config/"],
    "load": ["base/", "config/", "page/"],
    "show": ["base/", "config/", "load/"],
    "render": ["base/", "simd/", "show/scene.h"],
    "stage": ["base/", "simd/", "page/", "show/", "render/"],
    "display": ["base/", "config/"],
    "input": ["base/", "config/"],
    "control": ["base/"],
}
MAY_INCLUDE["daemon"] = [f"{folder}/" for folder in MAY_INCLUDE]
MAY_INCLUDE["cli"] = [f"{folder}/" for folder in MAY_INCLUDE]


def problems(path):
    folder = path.parent.name
    if folder not in MAY_INCLUDE:
        yield f"{path}: its folder has no place in {__file__}"
        return
    allowed = (f"{folder}/", *MAY_INCLUDE[folder])
    for number, line in enumerate(path.read_text().splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*"(.*)"', line)
        if include and (not include[1].startswith(allowed) or ".." in include[1]):
            yield f"{path}:{number}: includes {include[1]}; it may include {', '.join(allowed)}"


if __name__ == "__main__":
    sys.exit("\n".join(text for name in sys.argv[1:] for text in problems(Path(name))) or 0)
