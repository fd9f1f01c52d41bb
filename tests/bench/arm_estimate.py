"""Instruction counts of the NEON loops, and llvm-mca's estimates of their cycles.

llvm-mca models the pipeline alone, with every load a cache hit. Nothing here ran on a board.
"""

import re
import subprocess

# Each loop, and the pixels (or page bytes) that one turn of it handles.
LOOPS = {"blend_2_rows": 32, "blend_4_rows": 32, "remap_text": 32, "remap_color": 32, "turn": 64,
         "pack_565": 8, "over": 4}
ITERATIONS = 200
SOURCE = "tests/bench/arm_loops.c"


def assembly(target):
    command = [f"{target}-gcc", "-std=gnu17", "-O2", "-Isrc", "-S", "-o-", SOURCE]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def loop_body(text, function):
    """The instructions from a label to the branch back to it; the longest such stretch."""
    lines = re.search(rf"^{function}:\n(.*?)\.size\s+{function},", text, re.M | re.S)[1].split("\n")
    loops = []
    for end, line in enumerate(lines):
        branch = re.match(r"\t(?:b\.?[a-z]{2}|cbn?z)\t(?:\w+, )?(\.L\d+)", line)
        if branch and f"{branch[1]}:" in lines[:end]:
            loops.append(lines[lines.index(f"{branch[1]}:"):end + 1])
    return max(loops, key=len)


def instructions(body):
    return sum(bool(re.match(r"\t[a-z]", line)) for line in body)


def cycles(body, processor):
    command = ["llvm-mca", "-mtriple=aarch64", f"-mcpu={processor}", f"-iterations={ITERATIONS}"]
    report = subprocess.run(command, input="\n".join(body), check=True, capture_output=True,
                            text=True).stdout
    return int(re.search(r"Total Cycles:\s+(\d+)", report)[1]) / ITERATIONS


def main():
    wide, narrow = assembly("aarch64-linux-gnu"), assembly("arm-linux-gnueabihf")
    print("\nNEON loops, for each pixel: instructions, and cycles as llvm-mca estimates them")
    print(f"  {'':14} {'aarch64':>8} {'32-bit':>8} {'A53 est.':>9} {'A72 est.':>9}")
    for name, pixels in LOOPS.items():
        body = loop_body(wide, name)
        print(f"  {name:14} {instructions(body) / pixels:8.2f}"
              f" {instructions(loop_body(narrow, name)) / pixels:8.2f}"
              f" {cycles(body, 'cortex-a53') / pixels:9.2f}"
              f" {cycles(body, 'cortex-a72') / pixels:9.2f}")


if __name__ == "__main__":
    main()
