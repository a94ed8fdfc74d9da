"""Time Coq on our library and on exported proofs.

    python tests/benchmarks/coq.py

The last row takes some minutes.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time


def seconds(*command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    make = ("make", f"--jobs={os.cpu_count()}")
    with tempfile.TemporaryDirectory() as folder:
        export = seconds(sys.executable, "-m", "regretproof", "check", "--emit-coq", ".", folder=folder)
        seconds("coq_makefile", "-f", "_CoqProject", "-o", "Makefile", folder=folder)
        library = seconds(*make, "Library/Reflection.vo", folder=folder)
        one = [seconds("coqc", "-Q", ".", "Regretproof", "weighted_majority.v", folder=folder) for _ in range(3)]
        rows = {
            "check the library of proofs and export it": export,
            "build our Coq library": library,
            "Coq checks Weighted Majority": statistics.median(one),
            "Coq checks the other exports": seconds(*make, folder=folder),
        }
    print("| task | seconds |\n|---|---|")
    for title, taken in rows.items():
        print(f"| {title} | {taken:.1f} |")


if __name__ == "__main__":
    main()
